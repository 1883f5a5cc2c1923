"""What the built-in procedures say beside their figures."""

import pytest

import sawbones as sb
from rules.figures import exact


def notes(name, **parameters):
    scenario = sb.Scenario(name, **parameters)
    return " ".join(scenario.procedure.notes(scenario.parameters))


@pytest.mark.parametrize(
    ("name", "said_with", "unsaid_with", "words"),
    [
        ("tao.amputation", {"site": "hip"}, {"category": "radical"}, "makes the category radical"),
        ("tao.amputation", {"hp": 22}, {"hp": 23}, "first raised to 23"),
        ("tao.amputation", {"hp": 23}, {"hp": 22}, "same care"),
        ("tao.amputation", {"hp": 37}, {"hp": 36}, "raised for the operation"),
        ("tao.amputation", {"site": "wrist"}, {"site": "hip"}, "the text's own rows"),
        ("tao.amputation", {}, {"damage_table": {"major": {"damage": 80}}}, "the text's own rows"),
        ("imperium.heal_injury", {"toughness": 29}, {"toughness": 30}, "above toughness"),
        ("rolemaster.wound", {"method": "tourniquet"}, {}, "only on a limb"),
        ("rolemaster.surgery", {"operation": "organ"}, {"operation": "organ", "harder": 1}, "harder=2"),
    ],
)
def test_a_note_is_given_only_where_it_applies(name, said_with, unsaid_with, words):
    assert words in notes(name, **said_with)
    assert words not in notes(name, **unsaid_with)


def test_the_hit_points_that_a_fatal_wound_calls_for_are_just_enough():
    assert "raised to 45" in notes("tao.amputation", category="drastic")
    assert exact("tao.amputation", category="drastic", hp=44).survival.value == 0
    assert exact("tao.amputation", category="drastic", hp=45).survival.value > 0


def test_recovery_names_what_a_prosthesis_allows():
    assert "90'/30'" in notes("victorian.recovery")
