"""Shared by the peer programs: their result format, a timer, and the comparison with expected.json."""

import json
import math
import time
from pathlib import Path

EXPECTED = Path(__file__).resolve().parents[2] / "tests" / "data" / "expected.json"
LEVELS = ("none", "minor", "major")


def summary(days, patients, infection=None):
    """`days[d]` counts the survivors who recovered on day d; `infection` counts patients by worst level."""
    histogram = {day: int(n) for day, n in enumerate(days) if n}
    alive = sum(histogram.values())
    out = {
        "survived": alive / patients,
        "days": histogram,
        "mean_days": sum(day * n for day, n in histogram.items()) / alive if alive else None,
    }
    if infection is not None:
        out["infection"] = {level: int(n) / patients for level, n in zip(LEVELS, infection, strict=True)}
    return out


def timed(function, *args, repeats=3):
    """The least CPU time, in seconds, of a few calls."""
    best = math.inf
    for _ in range(repeats):
        start = time.process_time()
        function(*args)
        best = min(best, time.process_time() - start)
    return best


def cases(procedure):
    return [case for case in json.loads(EXPECTED.read_text()) if case["procedure"] == procedure]


def check_sample(result, case, patients, limit=4.5):
    """Exits unless every figure is within `limit` standard errors; returns the largest gap."""
    shares = [(result["survived"], case["survived"])]
    shares += [(result["infection"][level], p) for level, p in (case["infection"] or {}).items()]
    gaps = [abs(got - p) / math.sqrt(max(p * (1 - p), 1 / patients) / patients) for got, p in shares]
    alive, mean = sum(result["days"].values()), result["mean_days"]
    variance = sum(n * (day - mean) ** 2 for day, n in result["days"].items()) / alive
    gaps.append(abs(mean - case["mean_days"]) / math.sqrt(variance / alive))
    if max(gaps) > limit:
        raise SystemExit(f"{case['procedure']} {case['parameters']}: off by {max(gaps):.1f} standard errors")
    return max(gaps)
