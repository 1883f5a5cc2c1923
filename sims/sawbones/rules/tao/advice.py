"""What an answer says besides its figures."""

from collections.abc import Iterator, Mapping
from typing import Any

from .injury import HARMS, Injury
from .shock import JEOPARDY
from .sites import Cut


def advice(values: Mapping[str, Any]) -> Iterator[str]:
    cut = Cut(values["category"], values["site"], values["site_list"], values["text_sites"], values["trauma_sites"])
    category, max_hp = cut.gravity(), values["max_hp"]
    hp = max_hp if values["hp"] is None else values["hp"]
    damage, _ = Injury(damage_table=values["damage_table"]).suffered(category, max_hp)
    if cut.site is not None:
        yield f"Here site={cut.site} makes the category {category}, and the category parameter is not used."
    if hp > max_hp:
        yield f"hp is above max_hp={max_hp}, so the rest counts as hit points raised for the operation."
    if hp - damage <= values["dead_at"]:
        least = damage + values["dead_at"] + 1
        yield f"With max_hp={max_hp} the damage is {damage}, which kills unless hp is first raised to {least}."
        return
    yield "A patient in jeopardy needs the same care until any disease has passed too."
    rows = values["damage_table"].get("major"), values["jeopardy_table"].get("major")
    if category == "major" and rows == (HARMS["major"], JEOPARDY["major"]):
        yield "A major amputation reads only the text's own rows of damage_table and jeopardy_table."
