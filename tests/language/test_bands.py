import pickle

import pytest

from sawbones import Bands, InputError


def test_a_band_runs_up_to_its_top():
    table = Bands({7: "heart", 3: "blood"})
    assert [table[roll] for roll in (-50, 3, 4, 7)] == ["blood", "blood", "heart", "heart"]


def test_ends_are_open_or_closed_as_declared():
    assert Bands({90: 1.0}, above=0.0)[5000] == 0
    for roll in (0, 8):
        with pytest.raises(KeyError):
            Bands({7: "heart"}, lowest=1)[roll]


def test_bands_are_values_whatever_their_rows():
    table = Bands({-26: {"skin": 3}, 15: {"skin": 2}, 16: {"skin": 2}}, above={"skin": 1})
    assert {table: 1}[pickle.loads(pickle.dumps(table))] == 1
    assert eval(repr(table)) == table != Bands({-26: {"skin": 3}})
    assert list(table.to_dict()) == ["-26 or less", "-25 to 15", "16", "17 or more"]


@pytest.mark.parametrize(("rows", "options"), [({}, {}), ({"1-3": 1}, {}), ({3: 1}, {"lowest": 4})])
def test_senseless_bands_are_refused(rows, options):
    with pytest.raises(InputError):
        Bands(rows, **options)
