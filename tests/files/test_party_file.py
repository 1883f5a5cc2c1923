from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sawbones as sb
from sawbones.files import spreadsheet, text
from sawbones.files.party_file import read_party

TENT = sb.Scenario("victorian.amputation", skill=9)
CLEAN = "name,con,max_hp,sterile\nZoë,14,20,yes\nThief,7,,\n"
MEANT = [("Zoë", TENT.replace(con=14, max_hp=20, sterile=True)), ("Thief", TENT.replace(con=7))]
seeded = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def read(tmp_path):
    def reading(contents, encoding="utf-8", base=TENT):
        (tmp_path / "party.csv").write_bytes(contents if isinstance(contents, bytes) else contents.encode(encoding))
        return read_party(tmp_path / "party.csv", base)

    return reading


def test_a_stored_party_opens():
    roster = read_party(Path(__file__).parents[1] / "data" / "format1" / "party.csv", TENT)
    assert roster.characters == [
        ("Fighter", TENT.replace(con=14, hp=20, sterile=True)),
        ("Thief", TENT.replace(con=7, hp=6)),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Our party, session 3\n\n,,,\n" + CLEAN.replace("\n", "\n,,,\n"),
        " NAME , Con ,Max HP,Sterile:\n Zoë ,+14,20.0,TRUE\nThief,7\n",
        ',name,con,max_hp,sterile,\n0,"Zoë", "14",20,on,\n1,Thief,7,,,\n',
        "sterile;max_hp;con;Character\n1;20,0;14;Zoë\n;;7;Thief",
        f"```csv\n{CLEAN}# rested since\n```\n",
        "| name | con | max_hp | sterile |\n|:---|---:|---|---|\n| Zoë | 14 | 20 | yes |\n| Thief | 7 | | |\n",
        ";con;max_hp;sterile?\nZoë;14;20;WAHR\nThief;7;;\n\x1a",
        CLEAN.replace("\n", "," * 2000 + "\n"),
        CLEAN.replace("Thief", "name,con,max_hp,sterile\nThief"),
    ],
)
def test_parties_as_spreadsheets_save_them(saved, encoding, read):
    assert read(saved, encoding).characters == MEANT


@settings(seeded, max_examples=150)
@given(
    st.text("abZéèëïöüßñçåøÆÅÉ’", min_size=1, max_size=12), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
)
def test_names_keep_their_accents(read, name, encoding):
    assert read(f"name,con\nA{name}n,9\n", encoding).characters[0].name == f"A{name}n"


@pytest.mark.parametrize("name", ["£5", "é", "ÉÉ", "Åsa", "ß", "D’Arcy", "Œdipe", "Łukasz", "Дмитрий", "李雷", "🐉"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_shortest_file_keeps_its_name(name, encoding, read):
    assert read(f"name\n{name}", encoding).characters[0].name == name


def test_an_accent_as_a_mac_may_save_it(read):
    assert read(CLEAN.replace("ë", "e\u0308")).characters == MEANT


def test_a_row_with_only_a_name_is_the_scenario_itself(read):
    names = ["Guard 2", "Tom, the Bold", "Sir Ivo of the Long Marsh", "Dr. Snow", "Con"]
    assert read("name;con\n\n" + "\n".join(names)).characters == [(name, TENT) for name in names]


def test_figures_under_no_heading_are_named(read):
    assert read("name,,con\nZoë,12,9").left_out == ("column 2, which has no heading",)


def test_a_parameter_is_not_taken_for_the_names(read):
    @sb.procedure
    def duel(hero: bool = False):
        return sb.Outcome(success=hero)

    assert read("hero\nyes", base=sb.Scenario(duel)).characters[0].scenario.given == {"hero": True}


def test_other_columns_are_named_and_left_out(read):
    headings = ("Class", "Race", "Str", "Dex", "XP", "AC", "Level", "Notes", "Con mod", "Condition")
    roster = read(f"name,con,{','.join(headings)}\nZoë,9,{'x,' * len(headings)}\n")
    assert (roster.left_out, roster.columns) == (headings, ("con",))
    assert read("name,race\nZoë,elf", base=sb.Scenario("rolemaster.wound")).left_out == ("race",)


@pytest.mark.parametrize(
    ("heading", "meant"),
    [
        ("cno", "con"),
        ("cen", "con"),
        ("skil", "skill"),
        ("anaesthetic", "anesthetic"),
        ("Constitution", "con"),
        ("Hit Points", "hp"),
        ("Hitpoints", "hp"),
        ("H.P.", "hp"),
        ("HP (current)", "hp"),
    ],
)
def test_a_misspelt_column_is_an_error(heading, meant, read):
    with pytest.raises(sb.InputError, match=f"Did you mean {meant}\\?"):
        read(f"name,{heading}\nZoë,9\n")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("name,con\n\nZoë,99", r"party.csv, line 3 \(Zoë\): con=99 is out of range"),
        ("name,con\nTom, the Bold,9", "line 2: 3 cells stand under 2 headings"),
        ('name,con\n"Zoë,9\nThief,7\n', "line 2: a quote is not closed"),
        ('name,con\n"Zoë,9\nThief,7', "line 2: a quote is not closed"),
        ("name;con\nZoë;1,000", "two readings"),
        ("name,con,CON\nZoë,9,9", "2 columns for con"),
        ("name,con\nZoë,9\nTotal,9", "looks like a summary"),
        ("name,con\nZoë,9\n\nExported 2024-01-02,", "line 4.*looks like a remark"),
        ("name,con\nZoë,9\nNote: all rested", "looks like a remark"),
        ("name,con\nZoë;9", "line 2: its cells are parted by ';'"),
        ("name,Zoë,Thief\ncon,9,7\nhp,3,4", "Turn it round"),
        ("name,con\nZoë,9\n\nname,con,hp\nThief,7,4", "line 1 and line 4 are both headers"),
        ("name,con\n", "no characters"),
        ("Zoë,9\n", "no header row.*name,part,con"),
        (b"PK\x03\x04\x00\x00\x08\x81\x00", "as CSV"),
    ],
)
def test_a_bad_party_is_explained(contents, message, read):
    with pytest.raises(sb.InputError, match=message):
        read(contents)


def test_a_missing_file_suggests_its_neighbour(read, tmp_path):
    read(CLEAN)
    with pytest.raises(sb.InputError, match="Did you mean party.csv?"):
        read_party(tmp_path / "prty.csv", TENT)


def test_limits(read):
    with pytest.raises(sb.LimitError, match="con=3d6"):
        read("name\n" + "Guard\n" * (spreadsheet.MOST_ROWS + 1))
    with pytest.raises(sb.LimitError, match="con=3d6"):
        read_party(pd.DataFrame({"con": [9] * (spreadsheet.MOST_ROWS + 1)}), TENT)
    with pytest.raises(sb.LimitError, match="1,000 columns"):
        read("name,con" + ",x" * 100_000 + "\nZoë,9")
    with pytest.raises(sb.LimitError, match="10 MB"):
        read(b"x" * (text.LARGEST_FILE + 1))


def test_a_data_frame_reads_as_its_file_does():
    frame = pd.DataFrame({"Name": ["Zoë", "Thief"], "con": [14, 7], "max_hp": [20, None], "sterile": [True, None]})
    assert read_party(frame, TENT).characters == read_party(frame.set_index("Name"), TENT).characters == MEANT
    assert read_party(frame.set_index("Name").rename_axis(None), TENT).characters == MEANT
    assert read_party(frame.set_index(["con", "Name"]), TENT).characters == MEANT


@settings(seeded, max_examples=150)
@given(st.lists(st.sampled_from(["name", "con", "9", "x", ",", ";", "\t", "\n", "\r", '"', " ", "é", "3d6", "-"])))
def test_any_file_gives_a_party_or_a_message(read, pieces):
    try:
        assert read("name,con\n" + "".join(pieces)).characters
    except sb.InputError as error:
        assert "party.csv" in str(error)
