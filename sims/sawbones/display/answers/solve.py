"""The value that meets a goal, and the figures beside it."""

from collections.abc import Iterator

from sawbones.display.answers.sweep import as_list, problem_notes
from sawbones.display.asking import basis_in_words, basis_notes, metric_notes, subject, unfinished_notes, unit
from sawbones.display.description import Description
from sawbones.display.words import counted, figure, listed, scenario_in_words, title
from sawbones.questions.asking.values import is_number
from sawbones.questions.solve import Solution
from sawbones.running.values import spelt

_BESIDE = 3


def describe(solution: Solution) -> Description:
    curve, name = solution.curve, solution.parameter
    tried = curve.over[name]
    at = tried.index([*solution.meeting, *solution.tied, solution.best_at][0])
    table = as_list(curve, curve.cells[max(0, at - _BESIDE) : at + _BESIDE + 1], curve.metrics)
    context = [scenario_in_words(solution.scenario, without=[name]), basis_in_words(solution.basis)]
    return Description(title(solution.scenario), " ".join(_finding(solution)), context, [table], list(_notes(solution)))


def _finding(solution: Solution) -> Iterator[str]:
    goal, name = solution.goal, solution.parameter
    what = subject(goal.metric, solution.scenario)
    tied = listed(map(spelt, solution.tied), most=4)
    if solution.reached is None:
        if solution.tie:
            yield f"It is a tie: at {name} {tied}, {what} is too close to the goal for this many patients to tell."
        elif solution.best.known:
            best = f"{figure(solution.best)}{unit(goal.metric)}, at {name} {spelt(solution.best_at)}"
            yield f"The goal {goal.text} is out of reach; the best is {best}."
        else:
            yield f"The goal {goal.text} is out of reach: no patient has a figure for {what}."
        return
    found, gives = f"{name}={spelt(solution.value)}", f"{figure(solution.reached)}{unit(goal.metric)}"
    if goal.sign == "==":
        yield f"{found} comes nearest to {goal.text}: it gives {gives}."
        if solution.tie:
            yield f"It is a tie between {tied}, which this many patients cannot tell apart."
        return
    first = "least" if is_number(solution.value) else "first"
    yield f"{found} is the {first} that {'surely ' * solution.tie}meets {goal.text}: it gives {gives}."
    if solution.tie:
        yield f"It is a tie with {tied}, too close to the goal for this many patients to tell."
    tried = solution.curve.over[name]
    later = tried[tried.index(solution.value) :]
    failing = [each for each in later if solution.figures[each].known and goal.verdict(solution.figures[each]) is False]
    if failing and is_number(solution.value):
        yield f"It holds up to {spelt(later[later.index(failing[0]) - 1])}, and fails at {spelt(failing[0])}."


def _notes(solution: Solution) -> Iterator[str]:
    curve, name = solution.curve, solution.parameter
    tried = curve.over[name]
    span = f"from {spelt(tried[0])} to {spelt(tried[-1])}" if all(map(is_number, tried)) else "in their order"
    yield f"Tried {counted(len(tried), 'value')} of {name}, {span}."
    if not solution.whole_range:
        yield (
            "Trying every value would be slow, so a narrow window between two of these could be missed. "
            f"Values that you give, as in --for {name}=LOW..HIGH, are all tried."
        )
    results = [cell.result for cell in curve.cells if cell.result]
    most = max(result.patients or 0 for result in results)
    if most > (solution.basis.patients or 0):
        yield f"Values that were too close to call got more patients, up to {most:,}."
    if solution.tie and not solution.basis.fell_back:
        yield "--exact would settle the tie."
    yield from (*problem_notes(curve.cells), *metric_notes(curve.metrics), *unfinished_notes(results))
    yield from basis_notes(solution.basis)
