"""No label is cut off or overlaps another, for any kind of answer."""

import warnings

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import sawbones as sb
from awkward_rules import LONG, doomed, doomed_at_once, long_tail, nothing_happens, undated_deaths, wordy
from chart_checks import drawn, faults
from sawbones.display.charts import chart_of, charts_of
from small_rules import stuck, two_dice, ward

TENT = sb.Scenario("victorian.amputation")
WORDY = sb.Scenario(wordy)
SKILL, PLACE, READING = WORDY.parameters
PLACES, READINGS = (WORDY.procedure.parameters[name].choices for name in (PLACE, READING))
FEW = {"patients": 300, "seed": 1}


def exact(rule, **parameters):
    return sb.simulate(sb.Scenario(rule, **parameters), engine="exact")


ANSWERS = {
    "amputation": lambda: sb.simulate(TENT, seed=1),
    "one patient": lambda: sb.simulate(TENT, patients=1, seed=1),
    "every fate": lambda: sb.simulate("rolemaster.surgery", **FEW),
    "no deaths": lambda: exact(two_dice),
    "certain death": lambda: exact(doomed),
    "death at once": lambda: exact(doomed_at_once),
    "nothing varies": lambda: exact(nothing_happens),
    "long tail": lambda: exact(long_tail),
    "heavy tail": lambda: exact(long_tail, odds=30),
    "undated deaths": lambda: exact(undated_deaths),
    "unfinished": lambda: sb.simulate(stuck, horizon=20, **FEW),
    "long names": lambda: exact(wordy),
    "one field": lambda: exact(ward).causes,
    "compare": lambda: sb.compare(TENT, TENT.replace(sterile=True), TENT.replace(con=6), **FEW),
    "compare long names": lambda: sb.compare(WORDY, WORDY.replace(**{SKILL: 9, PLACE: PLACES[1]}), doomed),
    "compare ties": lambda: sb.compare(ward, ward),
    "lines": lambda: sb.sweep(two_dice, {"bonus": range(-40, 40)}, metrics="total", **FEW),
    "bars": lambda: sb.sweep(WORDY, {PLACE: PLACES}, metrics="survival"),
    "heat map": lambda: sb.sweep(WORDY, {SKILL: range(10), PLACE: PLACES}, metrics="survival"),
    "heat map of names": lambda: sb.sweep(WORDY, {READING: READINGS, PLACE: PLACES}, metrics="survival"),
    "large heat map": lambda: sb.sweep(two_dice, {"bonus": range(-20, 25), "sides": range(2, 8)}, metrics="total > 6"),
    "multiples": lambda: sb.sweep(WORDY, {SKILL: range(0, 9, 2), PLACE: PLACES, READING: READINGS}, metrics="survival"),
    "solve": lambda: sb.solve(WORDY, SKILL, "survival >= 60%"),
    "solve out of reach": lambda: sb.solve(WORDY, SKILL, "survival >= 100%"),
    "solve a choice": lambda: sb.solve(WORDY, PLACE, "survival >= 60%"),
    "levers": lambda: sb.levers(WORDY, **FEW),
    "no levers": lambda: sb.levers(doomed),
    "rulings": lambda: sb.rulings(WORDY),
    "no rulings": lambda: sb.rulings(ward),
    "verify": lambda: sb.verify(ward, patients="10M", scalar_patients=300, seed=1),
    "verify names": lambda: sb.verify(doomed_at_once, **FEW),
    "party": lambda: sb.party(WORDY, pd.DataFrame({"name": [LONG, "Bo"], SKILL: [1, 9]}), metrics="survival", **FEW),
    "table": lambda: sb.table(WORDY, rows=8),
    "play": lambda: sb.play(WORDY, seed=1),
    "play without dice": lambda: sb.play(nothing_happens, seed=1),
    "diff": lambda: sb.diff(doomed, undated_deaths),
    "no diff": lambda: sb.diff(doomed, doomed),
    "audit": lambda: sb.audit(ward),
    "audit without curves": lambda: sb.audit(doomed),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", ANSWERS)
def test_every_label_has_room(case):
    answer = ANSWERS[case]()
    for chart in charts_of(answer) or [chart_of(answer)]:
        assert faults(drawn(chart)) == [], chart.name


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_charts_keep_to_their_own_axes_in_a_users_figure(layout):
    result = exact(ward)
    figure, axes = plt.subplots(2, 2, figsize=(11, 8), layout=layout)
    answers = [result, result, result["hp"], sb.compare(ward, sb.Scenario(ward, hardy=1))]
    for ax, answer, kind in zip(axes.flat, answers, ["course", "fates", None, "courses"], strict=True):
        assert answer.plot(ax, kind=kind) is ax
    assert faults(figure) == []
    with warnings.catch_warnings(action="ignore"):  # matplotlib says that it cannot move them
        figure.tight_layout()
    assert faults(figure) == []
    plt.close(figure)


def test_a_chart_stays_whole_when_the_user_tightens_the_layout():
    figure = exact(ward).plot().figure
    figure.tight_layout()
    assert faults(figure) == []
    plt.close(figure)


def test_a_chart_in_one_subfigure_leaves_the_next_its_room():
    figure = plt.figure(figsize=(12, 5))
    before = vars(figure.subplotpars).copy()
    exact(ward).plot(figure.subfigures(1, 2)[0].subplots())
    assert vars(figure.subplotpars) == before
    plt.close(figure)


def test_no_name_is_left_off_a_crowded_axis():
    parts = TENT.procedure.parameters["part"].choices
    ax = sb.solve(TENT, "part", "survival >= 80%").plot(plt.subplots(figsize=(2.6, 6))[1])
    assert [label.get_text() for label in ax.get_xticklabels()] == list(parts)
    plt.close(ax.figure)


def test_the_check_sees_labels_that_are_cut_off_or_overlap():
    figure = drawn(chart_of(exact(ward)))
    figure.axes[0].text(0, 0.5, "one")
    figure.axes[0].text(0, 0.5, "two")
    figure.axes[0].text(1000, 0.5, "far")
    assert {"'one' overlaps 'two'", "cut off: 'far'"} <= set(faults(figure))
