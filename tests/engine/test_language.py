"""Whatever runs means, on every engine, what it means in CPython."""

import pytest

import sawbones as sb
from engine.casebook import as_file, cases
from engine.oracle import ENGINES, assert_engines_follow, brute_force, load, weights


@pytest.mark.parametrize("source", [*cases("numbers"), *cases("flow"), *cases("aliases")])
def test_the_language(tmp_path, source):
    rule = load(source, tmp_path)
    assert_engines_follow(rule, brute_force(rule))


@pytest.mark.parametrize("source", cases("fringe"))
def test_other_python_is_run_faithfully_or_refused(tmp_path, source):
    rule = load(source, tmp_path)
    chances = brute_force(rule)
    try:
        weights(rule, "exact")
    except sb.RuleError as refusal:
        assert refusal.place.file.startswith(str(tmp_path))
        assert refusal.way_out
    else:
        assert_engines_follow(rule, chances)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("change", "expected"),
    [("BONUS = 20", 121), ("TABLE[1] = 200", 211), ("def step(): return 0", 0), ("Kit.extra = 5", 116)],
)
def test_a_change_between_runs_takes_effect_at_once(tmp_path, engine, change, expected):
    source = as_file(
        "BONUS, TABLE = 10, {1: 100}\n"
        "@dataclass(frozen=True)\nclass Kit:\n    extra = 0\n"
        "def step():\n    face = roll('d1')\n    return face + BONUS + TABLE[face] + Kit.extra\n"
        "def rule():\n    return Outcome(n=step())\n"
    )
    rule = load(source, tmp_path)
    assert sb.simulate(rule, engine=engine, seed=1)["n"].mean.value == 111
    (tmp_path / "change.py").write_text(change)
    exec(compile(change, str(tmp_path / "change.py"), "exec"), rule.function.__globals__)
    assert sb.simulate(rule, engine=engine, seed=1)["n"].mean.value == expected
