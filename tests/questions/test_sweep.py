import inspect
import json

import pytest

import sawbones as sb
from question_rules import bleed_out, check, clinic, divided, potency


def test_the_victorian_grid_equals_separate_runs():
    tent = sb.Scenario("victorian.amputation")
    grid = sb.sweep(tent, over={"con": range(3, 19), "skill": range(3, 19)}, metrics=["survival", "recovery_days"])
    assert len(grid.cells) == 256
    for cell in grid.cells:
        alone = sb.simulate(tent.replace(**cell.settings), engine="exact", fields=["days"])
        assert cell.metric("survival") == pytest.approx(alone.survival, abs=1e-9)
        assert cell.metric("recovery_days") == pytest.approx(alone.recovery.mean, rel=1e-6)


def test_any_number_of_parameters_of_any_type():
    over = {"skill": [8, 12], "clean": [False, True], "bed": ["straw", "cot"], "rest": ["d4", "2d6"]}
    frame = sb.sweep(clinic, over=over).frame
    assert list(frame) == [*over, "metric", "value", "low", "high"]
    lives, days = (frame[frame.metric == metric] for metric in ("survival", "recovery_days"))
    assert list(lives.value) == pytest.approx(list((9 + lives.skill + 3 * lives.clean + 5 * (lives.bed == "cot")) / 40))
    assert list(days.value) == pytest.approx([2.5, 7] * 8)


@pytest.mark.parametrize(
    ("rule", "typed", "values"),
    [
        (check, "skill=3..6", (3, 4, 5, 6)),
        (check, "SKILL = 2..10:4, 19", (2, 6, 10, 19)),
        (check, "skill=5..3,4", (5, 4, 3)),
        (check, "skill=9,3d6", (9, "3d6")),
        (clinic, "clean=yes,no", (True, False)),
        (clinic, "bed", ("straw", "cot")),
        (potency, "share=0..0.3:0.1", (0, 0.1, 0.2, 0.3)),
    ],
)
def test_values_as_people_type_them(rule, typed, values):
    assert list(sb.sweep(rule, typed).over.values()) == [values]


def test_an_illegal_combination_is_a_marked_cell():
    swept = sb.sweep(clinic, over={"skill": [1, 3], "dose": [1, 2]}, metrics="survival")
    assert list(swept.frame.value.isna()) == [False, True, False, False]
    assert swept.frame.problem[1] == "The dose may not be above the skill."
    assert json.loads(json.dumps(swept.to_dict(), allow_nan=False))["rows"][1]["value"] is None
    assert "At skill=1 dose=2: The dose" in str(swept)


def test_a_cell_where_the_rule_fails_is_marked():
    assert [bool(cell.problem) for cell in sb.sweep(divided, "skill=3..5").cells] == [False, True, False]


@pytest.mark.parametrize(
    ("rule", "over", "said"),
    [
        (check, {"skil": [1]}, "Did you mean skill"),
        (check, {"skill": []}, "no values"),
        (check, "skill=0..5", "out of range"),
        (check, "skill=1..x", "Write a range"),
        (check, ["skill=1", "skill=2"], "twice"),
        (check, {}, "Name a parameter"),
        (bleed_out, "hp=1..1000000000", "larger steps"),
        (bleed_out, ["hp=1..1000", "skill=1..1000"], "1,000,000"),
        (clinic, ["skill=1", "dose=2,3"], "may not be above"),
    ],
)
def test_bad_input(rule, over, said):
    with pytest.raises(sb.InputError, match=said):
        sb.sweep(rule, over)


def test_the_seed_decides_the_frame_whatever_the_workers():
    def frame(**options):
        return sb.sweep(bleed_out, "skill=8..11", patients=1000, **options).frame

    assert frame(seed=1).equals(frame(seed=1, jobs=2))
    assert not frame(seed=1).equals(frame(seed=2))


def test_a_house_rule_on_a_dask_cluster(tmp_path):
    from distributed import Client, LocalCluster

    file = tmp_path / "house.py"
    file.write_text("from sawbones import Outcome, procedure, roll\n" + inspect.getsource(bleed_out.function))

    def frame(**options):
        return sb.sweep(f"{file}:bleed_out", ["skill=8..11", "hp=4,8"], patients=5000, seed=3, **options).frame

    quiet = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    quiet["scheduler_kwargs"] |= {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, local_directory=str(tmp_path), **quiet) as cluster,
        Client(cluster) as client,
    ):
        spread = frame(executor=client.get_executor())
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(tasks.values()) > 0
    assert spread.equals(frame())


def test_another_rule_is_swept_beside_the_first():
    tent = sb.Scenario("victorian.amputation")
    rivals = [tent.replace(sterile=True), "tao.amputation"]
    grid = sb.sweep(tent, over={"con": [9, 15]}, vs=rivals, metrics="survival")
    assert list(grid.frame.columns[:2]) == ["scenario", "con"]
    alone = [sb.Scenario(each, con=con) for each in [tent, *rivals] for con in (9, 15)]
    expected = [sb.simulate(each, engine="exact", fields=["survived"]).survival.value for each in alone]
    assert list(grid.frame.value) == pytest.approx(expected)
    assert grid.frame.scenario.nunique() == 3
    assert "sterile" not in grid.to_dict()["parameters"]
    with pytest.raises(sb.InputError, match="no parameter 'sterile'"):
        sb.sweep(tent, over="sterile", vs="tao.amputation")
