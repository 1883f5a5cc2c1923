"""Jobs that are too large are refused, and loops that don't end are reported."""

import pytest

import sawbones as sb
from engine.casebook import PRELUDE, as_file
from engine.oracle import ENGINES, load

every_engine = pytest.mark.parametrize("engine", ENGINES)


def simulate(text, folder, engine, patients=200, **options):
    patients = None if engine == "exact" else patients
    return sb.simulate(load(as_file(text), folder), engine=engine, patients=patients, seed=1, **options)


def lines_of_unfinished(result):
    return [place.text for place in result.unfinished_at]


@every_engine
@pytest.mark.parametrize("dice", ['"99999999d99999999"', "f\"{roll('d2') * 10**8}d{10**8}\""])
def test_dice_that_are_too_large(tmp_path, engine, dice):
    with pytest.raises(sb.SawbonesError, match=f"line {PRELUDE.count(chr(10)) + 3}"):
        simulate(f"return Outcome(n=roll({dice}))", tmp_path, engine)


@every_engine
def test_endless_recursion(tmp_path, engine):
    text = "def deeper(n):\n    return deeper(n + 1)\ndef rule():\n    return Outcome(n=deeper(roll('d2')))"
    with pytest.raises(sb.SawbonesError, match="deeper"):
        simulate(text, tmp_path, engine)


def test_too_many_states_for_exact_names_simulation(tmp_path):
    text = "a, b, c, d = roll('d1000'), roll('d1000'), roll('d1000'), roll('d1000')\nreturn Outcome(a=a, b=b, c=c, d=d)"
    with pytest.raises(sb.LimitError, match="(?i)simulat"):
        simulate(text, tmp_path, "exact")


def test_too_many_outcomes_names_fields(tmp_path):
    text = "return Outcome(a=roll('d10000'), b=roll('d10000'), c=roll('d10000'))"
    with pytest.raises(sb.LimitError, match="fields="):
        simulate(text, tmp_path, "cohort", patients=10**9)
    assert len(simulate(text, tmp_path, "cohort", patients=10**9, fields=["a"])["a"]) == 10_000


@every_engine
@pytest.mark.parametrize("body", ["pass", "n += 1", "n += roll('d2')"])
def test_a_loop_that_never_ends(tmp_path, engine, body):
    result = simulate(f"n = 0\nwhile True:\n    {body}\nreturn Outcome(n=n)", tmp_path, engine, patients=10**6)
    assert result.unfinished == pytest.approx(1)
    assert lines_of_unfinished(result) == ["while True:"]


@every_engine
def test_an_endless_loop_in_a_helper_that_rolls_nothing(tmp_path, engine):
    text = "def wait(n):\n    while n != 0:\n        n -= 2\n    return n\n"
    text += "def rule():\n    return Outcome(n=wait(roll('d2')))"
    result = simulate(text, tmp_path, engine, horizon=200)
    assert result.unfinished == pytest.approx(0.5, abs=0.15)
    assert lines_of_unfinished(result) == ["while n != 0:"]


@every_engine
def test_the_unfinished_are_neither_alive_nor_dead(tmp_path, engine):
    text = "face = roll('d4')\nwhile face == 1:\n    roll('d2')\nreturn Outcome(cause='shock' if face == 2 else '')"
    result = simulate(text, tmp_path, engine, patients=400, horizon=50)
    assert result.unfinished == pytest.approx(0.25, abs=0.1)
    assert result.survival.value == pytest.approx(0.5, abs=0.1)
    assert result.survival.high >= result.survival.value + result.unfinished - 1e-9
    assert result.frame.probability.sum() + result.unfinished + result.cut == pytest.approx(1)


def test_the_horizon_falls_on_the_same_turn_in_every_engine(tmp_path):
    text = "n, turns = roll('d8'), 0\nwhile turns < n:\n    turns += 1\nreturn Outcome(n=n)"
    finished = [list(simulate(text, tmp_path, engine, horizon=5)["n"]) for engine in ENGINES]
    assert finished[0] in ([1, 2, 3, 4], [1, 2, 3, 4, 5])
    assert finished == [finished[0]] * 4


@pytest.mark.parametrize(("engine", "patients"), [("scalar", 100), ("rows", 300), ("cohort", 10**5), ("exact", None)])
def test_a_long_loop_that_ends_loses_nobody(tmp_path, engine, patients):
    text = "turns = 1\nwhile roll('d1000') > 1:\n    turns += 1\nreturn Outcome(turns=turns)"
    result = simulate(text, tmp_path, engine, patients)
    assert result.unfinished == 0
    assert result["turns"].mean.value == pytest.approx(1000, rel=5 / patients**0.5 if patients else 1e-6)


@every_engine
def test_those_who_never_finish_take_no_slow_patient_with_them(tmp_path, engine):
    text = (
        "def wait(goal):\n    total = 0\n    while total != goal:\n        total += roll('d1')\n"
        "def rule():\n    for goal in (-1 if roll('d2') == 1 else 1, 300):\n        wait(goal)\n    return Outcome()"
    )
    assert simulate(text, tmp_path, engine, horizon=2000).unfinished == pytest.approx(0.5, abs=0.15)


GROWING_LIST = "faces = []\nwhile roll('d4') > 1:\n    faces.append(roll('d20'))\nreturn Outcome(kinds=len(set(faces)))"


def test_too_many_lists_for_exact_names_simulation(tmp_path, monkeypatch):
    monkeypatch.setattr("sawbones.engine.machine.columns._MOST_BYTES", 1_000_000)
    with pytest.raises(sb.LimitError, match="(?i)simulat"):
        simulate(GROWING_LIST, tmp_path, "exact")


@pytest.mark.parametrize("engine", ["rows", "cohort"])
def test_too_many_lists_at_once_go_in_smaller_chunks(tmp_path, monkeypatch, engine):
    monkeypatch.setattr("sawbones.engine.machine.columns._MOST_BYTES", 1_000_000)
    monkeypatch.setattr("sawbones.engine.run._LARGE_POOL", 500)
    expected = simulate(GROWING_LIST, tmp_path, "scalar", patients=3000).frame
    assert simulate(GROWING_LIST, tmp_path, engine, patients=3000).frame.equals(expected)


def test_patients_who_never_merge_get_a_row_each(tmp_path):
    text = "a, b, c = roll('d1000'), roll('d1000'), roll('d1000')\nreturn Outcome(n=(a * b + c * roll('d2')) % 7)"
    frames = [simulate(text, tmp_path, engine, patients=500_000).frame for engine in ("cohort", "rows")]
    assert frames[0].equals(frames[1])
