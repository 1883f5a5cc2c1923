"""How time grows with the size of a job, and peak memory."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import sawbones as sb
from timing import MILLION, cpu_seconds, heading, milliseconds, row

AMPUTATION = "victorian.amputation"


@sb.procedure
def never_merges() -> sb.Outcome:
    """Five d1000, carried through a loop."""
    a, b, c, d, e = sb.roll("d1000"), sb.roll("d1000"), sb.roll("d1000"), sb.roll("d1000"), sb.roll("d1000")
    turns = 0
    while sb.roll("d6") > 2:
        turns += 1
        a = (a + b) % 1000
    return sb.Outcome(turns=turns, band=(a + b + c + d + e) // 500)


def _party(size):
    import pandas as pd  # not at the top, where it would count in each fresh process's memory

    columns = {"con": [6 + each % 11 for each in range(size)], "hp": [5 + each % 13 for each in range(size)]}
    return sb.party(AMPUTATION, pd.DataFrame({"name": [f"PC {each}" for each in range(size)], **columns}))


JOBS = {
    "1 million patients, `cohort`": lambda times: sb.simulate(AMPUTATION, patients=times * MILLION),
    "1 million patients, `rows`": lambda times: sb.simulate(AMPUTATION, patients=times * MILLION, engine="rows"),
    "10 hit points, `cohort`": lambda times: sb.simulate(sb.Scenario(AMPUTATION, hp=10 * times)),
    "10 hit points, `exact`": lambda times: sb.simulate(sb.Scenario(AMPUTATION, hp=10 * times), engine="exact"),
    "a sweep of 32 cells": lambda times: sb.sweep(
        AMPUTATION, over={"con": range(3, 19), "skill": range(1, 2 * times + 1)}
    ),
    "a party of 6": lambda times: _party(6 * times),
}


def tenfold(seed):
    heading("Growth, on victorian.amputation", "usual size", "ms", "ms at ten times that", "factor")
    for label, job in JOBS.items():
        job(1)
        usual, larger = cpu_seconds(job, 1), cpu_seconds(job, 10)
        row(label, milliseconds(usual), milliseconds(larger), f"{larger / usual:.1f}")


def _measured(name, engine, patients):
    options = {"patients": patients} if patients else {}
    seconds = cpu_seconds(sb.simulate, name or never_merges, engine=engine, progress=False, **options)
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return seconds, int(kilobytes) / 1000


def memory(seed):
    heading("Peak memory of a fresh process, all fields", "procedure", "engine", "patients", "ms", "MB")
    runs = [(AMPUTATION, "scalar", 100_000), (AMPUTATION, "rows", 10 * MILLION), (AMPUTATION, "cohort", 10**9)]
    runs += [(AMPUTATION, "cohort", 10**15), (AMPUTATION, "exact", 0), ("imperium.bionic_implant", "exact", 0)]
    runs += [("", "rows", 10 * MILLION), ("", "cohort", 10 * MILLION)]
    for name, engine, patients in runs:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            seconds, peak = fresh.submit(_measured, name, engine, patients).result()
        count = f"{patients:,}" if patients else ""
        row(name or "five d1000 in a loop", engine, count, milliseconds(seconds), f"{peak:.0f}")
