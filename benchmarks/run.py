"""Times Sawbones, and prints Markdown tables: python benchmarks/run.py [PART ...] [--seed N]"""

import argparse
import os
from importlib import import_module

PARTS = {
    "ratios": "ratios.run",
    "sweep": "ratios.sweep",
    "defaults": "procedures.at_defaults",
    "random": "procedures.at_random",
    "house": "procedures.house_rules",
    "questions": "features.questions",
    "pictures": "features.pictures",
    "commands": "features.commands",
    "growth": "growth.tenfold",
    "memory": "growth.memory",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=1, help="picks the random parameters")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}: choose from {', '.join(PARTS)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # whole processes are timed as an installed package runs
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # one core, for us and the peers alike
    for part in options.parts or PARTS:
        module, function = PARTS[part].split(".")
        getattr(import_module(module), function)(options.seed)
