"""The engines' cross-check in words."""

from itertools import groupby

from sawbones.display import words
from sawbones.display.description import Block, Description, Facts, Table
from sawbones.questions.verify import Check, Verification
from sawbones.results.metrics import label_of


def describe(answer: Verification) -> Description:
    failed = [check for check in answer.checks if not check.passed]
    blocks: list[Block] = [_comparisons(answer), _figures(answer)]
    notes = ["This checks the engines. It cannot tell whether the rule says what its rulebook says."]
    if failed:
        lead = (
            f"The engines disagree: {len(failed)} of {len(answer.checks)} checks failed. Do not rely on these figures."
        )
        lines = [(f"{check.engine}, {check.subject}", check.detail) for check in failed]
        blocks.append(Facts(lines, "Where they differ most"))
        notes = ["This is a fault in Sawbones, not in the rule. Please report it, with the rule and the seed."]
    else:
        lead = f"The engines agree: all {len(answer.checks)} checks passed."
    if answer.why_not_exact:
        notes.append(
            "The exact engine is out of reach, so the others were tested against each other. "
            "Checking fewer fields, with --field or fields=, may bring it within reach."
        )
    notes.append("Sound engines fail these checks at most once in a million runs.")
    context = [words.scenario_in_words(answer.scenario), f"seed {answer.seed}"]
    return Description(words.title(answer.scenario), lead, context, blocks, notes)


def _comparisons(answer: Verification) -> Table:
    rows = []
    for (engine, against), checks in groupby(answer.checks, lambda check: (check.engine, check.against)):
        for index, check in enumerate(checks):
            run = (f"{engine} against {against}", f"{check.patients:,}" if check.patients else "")
            rows.append([*(("", "") if index else run), check.subject, f"{check.cells:,}", _verdict(check)])
    return Table(["Engines", "Patients", "Compared", "Cells", "Verdict"], rows)


def _verdict(check: Check) -> str:
    if check.p_value is None:
        return "identical" if check.passed else "FAILED"
    return "agree" if check.passed else f"FAILED (p < {max(check.p_value * 2, 1e-99):.0e})"


def _figures(answer: Verification) -> Table:
    rows = [
        [label_of(metric), *(words.figure(result.metric(metric), margin=True) for result in answer.results.values())]
        for metric in answer.metrics
    ]
    return Table(["Figure", *answer.results], rows)
