"""A table for one die, with what its rounding costs."""

from sawbones.display import words
from sawbones.display.assumptions import assumptions, unfinished
from sawbones.display.description import Description, Table
from sawbones.questions.table import RollTable

MOST_RARE = 5


def describe(answer: RollTable) -> Description:
    result = answer.result

    def chance(probability: float) -> str:
        return words.percent(result.chance_of(probability))

    rows = [[row.roll, row.outcome, chance(row.probability)] for row in answer.rows]
    notes = ["There is no rounding error: the faces give the true chances."]
    if answer.rounding_error > words.NEGLIGIBLE:
        error = f"{100 * answer.rounding_error:.2g}"
        notes = [f"Rounding error: to fit a {answer.die}, an outcome's chance is off by at most {error} points."]
    if answer.usual:
        usual = words.listed(f"{name} {value:g}" for name, value in answer.usual.items())
        who = "A survivor" if any(row.survived for row in answer.rows) else "A patient"
        notes.insert(0, f"{who} in any row typically ends with {usual}.")
    if answer.too_rare:
        rare = [f"{each.outcome} ({chance(each.probability)})" for each in answer.too_rare[:MOST_RARE]]
        more = [f"and {len(answer.too_rare) - MOST_RARE} more"] * (len(answer.too_rare) > MOST_RARE)
        total = chance(sum(each.probability for each in answer.too_rare))
        in_all = f", {total} in all" * (len(answer.too_rare) > 1)
        notes.append(f"Too rare for a row{in_all}. {'; '.join(rare + more)}.")
    else:
        notes.append("Nothing was too rare for a row.")
    return Description(
        words.title(result.scenario),
        f"Roll one {answer.die} for the whole procedure.",
        [
            words.scenario_in_words(result.scenario, without=words.unused(result)),
            words.run_in_words(result.engine, result.patients, result.seed),
        ],
        [Table([answer.die, "Outcome", "True chance"], rows), *unfinished(result)],
        [*notes, *assumptions([result])],
    )
