"""Short ways to ask for a rule's exact figures."""

import pytest

import sawbones as sb


def exact(name, rolled=None, fields=None, **parameters):
    scenario = sb.Scenario(name, **parameters)
    return sb.simulate(scenario.with_rolled(rolled) if rolled else scenario, engine="exact", fields=fields)


def close(figure):
    return pytest.approx(figure, abs=1e-8)


def the_only_outcome(result):
    """The fields of a run whose rolls were all fixed."""
    (outcome,) = result.frame.to_dict("records")
    return outcome
