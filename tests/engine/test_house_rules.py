"""Questions that players asked in public, answered from their rules as they were written."""

import json
from pathlib import Path

import pytest

import sawbones as sb
from engine.oracle import ENGINES

FOLDER = Path(__file__).parents[1] / "data" / "house_rules"
CASES = json.loads((FOLDER / "cases.json").read_text())
PATIENTS = {"scalar": 2_000, "rows": 20_000, "cohort": 10_000_000, "exact": None}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['rule']} {case['parameters']}: {case['metric']}")
def test_case(case, engine):
    scenario = sb.Scenario(f"{FOLDER / 'rules.py'}:{case['rule']}", **case["parameters"])
    estimate = sb.simulate(scenario, engine=engine, patients=PATIENTS[engine], seed=1).metric(case["metric"])
    # Two and a half times the 95% interval is about five standard errors.
    allowed = 1e-8 if engine == "exact" else 2.5 * (estimate.high - estimate.low) / 2
    assert estimate.value == pytest.approx(case["value"], abs=allowed)
    assert allowed < max(0.06, 0.1 * case["value"])
