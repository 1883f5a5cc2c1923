import numpy as np
import pytest

import sawbones as sb
from small_rules import two_dice, ward


@pytest.mark.parametrize(
    "patients", [10_000_000, 1e7, np.int64(10**7), "1e7", "10M", "10 million", "10,000,000", "0.01B"]
)
def test_patients_reads_as_people_write_it(patients):
    assert sb.simulate(two_dice, patients=patients, seed=1).patients == 10_000_000


@pytest.mark.parametrize(("precision", "patients"), [(0.0005, 3_841_600), ("0.1%", 960_400), (0.03, 1068)])
def test_precision_fixes_the_patients_beforehand(precision, patients):
    assert sb.simulate(ward, precision=precision, seed=1).patients == patients


def test_a_million_by_default():
    assert sb.simulate(ward).patients == 1_000_000


@pytest.mark.parametrize("engine", ["scalar", "rows", "cohort"])
def test_a_fresh_seed_is_kept_and_repeats_the_run(engine):
    first = sb.simulate(two_dice, patients=500, engine=engine)
    assert sb.simulate(two_dice, patients=500, engine=engine, seed=first.seed).frame.equals(first.frame)
    assert not sb.simulate(two_dice, patients=500, engine=engine, seed=first.seed + 1).frame.equals(first.frame)


def test_fields_keeps_fewer_and_lets_through_a_standard_one_that_the_rule_lacks():
    assert set(sb.simulate(ward, fields=["days"], seed=1).fields) == {"survived", "days", "recovered"}
    assert set(sb.simulate(two_dice, fields="total, infection", seed=1).fields) == {"survived", "total"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"patients": each}, "whole number") for each in (0, -5, 2.5, True, "ten", "1,5", "10.000", "1e999", np.nan)),
        *(({"precision": each}, "half-width") for each in (0, 5, "tight", np.nan)),
        *(({"seed": each}, "A seed is") for each in (-1, 1.5, "x", 2**64)),
        ({"patients": 10**400}, "takes up to"),
        ({"precision": 1e-12}, "takes up to"),
        ({"patients": "1B", "engine": "scalar"}, "use the cohort engine"),
        ({"patients": 10, "precision": 0.1}, "not both"),
        ({"engine": "exakt"}, "Did you mean exact"),
        ({"fields": ["hpp"]}, "Did you mean hp"),
        ({"hp": 3}, r"Scenario\(\.\.\., hp="),
        ({"patient": 10}, "Did you mean patients"),
        ({"horizon": 0}, "horizon must be"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(sb.InputError, match=message):
        sb.simulate(ward, **options)


def test_a_field_cannot_take_the_name_of_the_frames_own_column():
    @sb.procedure
    def gambler():
        return sb.Outcome(probability=sb.roll("d6"))

    with pytest.raises(sb.SawbonesError, match="probability"):
        sb.simulate(gambler)
