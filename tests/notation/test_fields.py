"""The fields of the printed score sheet are tags, and each stays with its own game."""

import itertools

import pytest

import starnotation as star
from support import OPENING, codes, places, run, verdict, verdicts, written

HEADING = "Event: Spring cup\nDate: 2.5.2027\nBlue: Window seat\nCoral: Door seat\nResult: 0-1\n"
TAGS = {
    "Event": "Spring cup",
    "Date": "2.5.2027",
    "Blue": "Window seat",
    "Coral": "Door seat",
    "Result": "0-1",
    "Termination": "time",
}
FOOT = "Ended by: time\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADING}\n{OPENING}{FOOT}",
        f"{HEADING}{FOOT}{OPENING}",
        f"{OPENING}\n{HEADING}{FOOT}",
        f"{HEADING}{OPENING}0-1\n\n{FOOT}",
        f"{HEADING}{OPENING}0-1 {FOOT}",
        f"{HEADING}{OPENING}{FOOT}0-1\n",
        f"{HEADING}{OPENING}{FOOT}".replace(": ", "："),
        f"{HEADING}{OPENING}{FOOT}".replace(": ", ";").replace("\n", ";;\r\n"),
        f"{HEADING}{OPENING}{FOOT}".replace(": ", ","),
        f"{HEADING}{OPENING}{FOOT}".replace(": ", ", ").replace("\n", ",\n"),
        f"{HEADING}{OPENING}{FOOT}".replace(": ", ":\t"),
        f"{HEADING}{OPENING}{FOOT}".replace(": ", "    "),
        f"{HEADING}{OPENING}{FOOT}".replace(": ", " ____"),
        f"{' '.join(HEADING.splitlines())}\n{OPENING}ENDED BY Time.",
    ],
)
def test_a_sheet_is_the_same_game_as_with_tags(text):
    checked = verdict(text)
    assert (checked.game.tags, codes(checked)) == (TAGS, [])
    assert (checked.winner, checked.ending, len(checked.moves)) == ("Coral", "time", 4)
    assert checked.game.comments == checked.game.closing_comments == []


@pytest.mark.parametrize(
    ("line", "tags", "rest"),
    [
        ("blue = A, CORAL = B", {"Blue": "A", "Coral": "B"}, ""),
        ("Blue: Henry V vs Coral: B Jr.", {"Blue": "Henry V", "Coral": "B Jr."}, ""),
        ("Blue: A Green;Coral: White", {"Blue": "A Green", "Coral": "White"}, ""),
        ("Blue:;White;Coral:;B", {"Blue": "White", "Coral": "B"}, ""),
        ('"Blue","A, ""the"" B","Coral","C;D"', {"Blue": 'A, "the" B', "Coral": "C;D"}, ""),
        ('Blue;A "1" \\', {"Blue": 'A "1" \\'}, ""),
        ("Blue, White Knight ,", {"Blue": "White Knight"}, ""),
        ("Event ,Cup ,Date, 2.5.2027", {"Event": "Cup", "Date": "2.5.2027"}, ""),
        (f"Blue: A{'_' * 200}z", {"Blue": f"A{'_' * 200}z"}, ""),
        ("Blue: A,B", {"Blue": "A,B"}, ""),
        ("Blue: level:3", {"Blue": "level:3"}, ""),
        ("Blue：甲，Coral：乙（丙）", {"Blue": "甲", "Coral": "乙（丙）"}, ""),
        ("| Blue | a_b_ |", {"Blue": "a_b_"}, ""),
        ("Event: Cup: the final", {"Event": "Cup: the final"}, ""),
        ("Date 2027-05-02 19:30", {"Date": "2027-05-02 19:30"}, ""),
        ("Event: ____   Date: 3 May", {"Date": "3 May"}, "Event: ____"),
        ("Round: 3, Blue: A Table: 4", {"Blue": "A"}, "Round: 3, Table: 4"),
        ("Blue;;Coral;B", {"Coral": "B"}, "Blue"),
        ("Title\nBlue: A\nMore", {"Blue": "A"}, "Title\nMore"),
        ("Blue: A\nBlue: B", {"Blue": "A"}, "Blue: B"),
        ("Blue: A\nCoral: B\n\nBlue: C", {"Blue": "C"}, "Blue: A\nCoral: B"),
        ('blue: A\nCoral: C\n[Blue "B"]', {"Coral": "C", "Blue": "B"}, "blue: A"),
    ],
)
def test_what_is_no_field_stays_a_comment(line, tags, rest):
    checked = verdict(f"{line}\n{OPENING}")
    assert [*checked.game.tags.items()] == [*tags.items()]
    assert checked.game.comments == ([rest] if rest else [])
    assert codes(checked) == (["loose-text"] if rest else [])


@pytest.mark.parametrize(
    "line",
    [
        "Round;Blue;Coral",
        ";Blue;Coral;;Blue;Coral",
        "Blue - Coral",
        "Event:",
        "Blue: ______   Coral: ......",
        "Date: __/__/____",
        "Result: ___-___",
        "Blue: 12:30",
        "Blue: resigned",
        "Blue resigned",
        "Then Blue: A",
        "The result 1-0 was in doubt",
        "Result: Blue won",
        "Result: 1-0 / 0-1",
        "Ended by: the caretaker",
        "Ended by filled resignation time",
    ],
)
def test_an_empty_field_and_one_that_can_be_no_tag_are_prose(line):
    for text in (f"{line}\n{OPENING}", f"{OPENING}{line}\n"):
        checked = verdict(text)
        assert (checked.valid, checked.game.tags) == (True, {})
        assert checked.game.comments + checked.game.closing_comments == [line]


def test_the_warning_says_what_a_field_can_hold():
    (warning,) = verdict(f"Blue: A\nResult: Blue won\n{OPENING}").problems
    assert (warning.line, "1-0" in warning.help) == (2, True)


def test_a_remark_can_follow_the_result_and_the_ending():
    checked = verdict(f"{OPENING}Result: 1 - 0 (just)\nEnded by: resignation of Coral\n")
    assert (checked.winner, checked.game.closing_comments) == ("Blue", ["(just)\nof Coral"])


def test_fields_are_checked_like_tags():
    assert places(verdict(f"Blue: A  Result: 1-0\n{OPENING}")) == [("unearned-result", 1, 10)]
    assert codes(verdict(f"Result: 1-0\n{OPENING}Result: 0-1\n{FOOT}")) == ["bad-tag"]
    assert verdict(f"Result: ___\n{OPENING}Result: 0-1\n{FOOT}").winner == "Coral"


def test_a_comment_holds_no_fields():
    assert verdict(f"{{{HEADING}}}\n{OPENING}# {FOOT}").game.tags == {}


SHEETS = [
    {"Event": "Cup", "Blue": "A", "Coral": "B", "Result": "1-0", "Termination": "resignation"},
    {"Event": "Cup", "Blue": "C", "Coral": "D"},
    {"Event": "Cup", "Blue": "E", "Coral": "F", "Result": "1-0", "Termination": "time"},
    {"Event": "Cup", "Blue": "E", "Coral": "F", "Result": "1-0", "Termination": "forfeit"},
]


def typed(tags, names):
    lines = [f"{name}: {tags[name]}\n" for name in names if name in tags]
    return "".join(lines).replace("Termination", "Ended by")


@pytest.mark.parametrize("in_heading", range(6))
@pytest.mark.parametrize("has_result", [False, True])
def test_each_sheet_of_a_file_keeps_its_own_fields(in_heading, has_result):
    names = [*SHEETS[0]]
    for above, below, between in itertools.product(["", "\n"], repeat=3):
        if (above or below) and not between:
            continue
        sheets = []
        for tags in SHEETS:
            moves = OPENING + (f"{tags.get('Result', '*')}\n" if has_result else "")
            heading, foot = typed(tags, names[:in_heading]), typed(tags, names[in_heading:])
            sheets.append(heading + above + moves + below + foot)
        text = between.join(sheets)
        found = verdicts(text)
        # Players or an event at the foot need a blank line on their far side only.
        if in_heading >= 3 or (between and not below):
            assert [(one.game.tags, one.valid) for one in found] == [(t, True) for t in SHEETS]
        else:
            assert "which game" in found[0].first_error.message, text


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{OPENING}\nBlue: A\n\n{OPENING}", 4),
        (f"{OPENING}Result: 0-1\n{FOOT}Blue: A\n{OPENING}", 5),
        (f"{OPENING}*\n\nBlue: A\n\n{OPENING}*\n\nBlue: B\n", 11),
    ],
)
def test_fields_that_could_belong_to_either_game_are_an_error_that_nothing_guesses_away(text, line):
    errors = [one.first_error for one in verdicts(text) if not one.valid]
    assert (errors[0].code, errors[0].line) == ("bad-tag", line)
    path = written("sheets.txt", text)
    for command in (["fmt"], ["repair", "--write"]):
        assert run(*command, path).exit_code == 1
        assert not all(one.valid for one in verdicts(path.read_text()))


def test_a_sheet_is_read_alike_whatever_ends_the_file():
    text = f"{OPENING}*\n\nBlue: A\n\n{OPENING}*\n\n{OPENING}"
    for end in ("", "Blue: B\n"):
        assert [one.game.tags for one in verdicts(text + end)[:2]] == [{}, {"Blue": "A"}]


@pytest.mark.parametrize("line", ["3. resigns 0-1", "3 resigns 0-1", "3;resigns;0-1"])
@pytest.mark.parametrize("rest", ["", f"\n{OPENING}"])
def test_a_numbered_resignation_is_no_prose(line, rest):
    checked = verdicts(f"{OPENING}{line}\n{rest}")[0]
    assert (checked.first_error.code, checked.result) == ("syntax", "0-1")
    assert star.check(star.repair(checked).game).winner == "Coral"


@pytest.mark.parametrize("at", range(4))
def test_a_sheet_with_no_moves_is_a_game_of_its_own(at):
    sheets = [typed(tags, tags) + OPENING for tags in SHEETS[:3]]
    forfeit = {"Event": "Cup", "Blue": "G", "Result": "0-1", "Termination": "forfeit"}
    sheets.insert(at, typed(forfeit, forfeit))
    found = verdicts("\n".join(sheets))
    assert [one.game.tags for one in found] == [*SHEETS[:at], forfeit, *SHEETS[at:3]]
    assert all(one.valid for one in found)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        (f"{OPENING}*\n\nBlue: A\n\n{OPENING}", [{}, {"Blue": "A"}]),
        (f"{OPENING}Blue: A\n\n{OPENING}", [{"Blue": "A"}, {}]),
        (f"Blue: A\n1. k3-m5\nBlue: B\n{OPENING}", [{"Blue": "A"}, {"Blue": "B"}]),
        (f'{OPENING}\nBlue: A\n\n[Blue "B"]\n{OPENING}', [{"Blue": "A"}, {"Blue": "B"}]),
        (f'[Blue "A"]\n{OPENING}*\nBlue: B\n\n{OPENING}', [{"Blue": "A"}, {"Blue": "B"}]),
        (f"Blue: A\n{OPENING}\nBlue: B\nDate: today\n", [{"Blue": "A"}]),
        (f"Blue: A\n{OPENING}\nBlue: B\n", [{"Blue": "A"}]),
    ],
)
def test_sheets_among_other_games(text, tags):
    assert [one.game.tags for one in verdicts(text)] == tags


def test_fmt_writes_the_fields_as_tags():
    path = written("sheets.txt", f"Top board\n{HEADING}\n{OPENING}{FOOT}\n" * 2)
    assert run("fmt", path).exit_code == 0
    found = [(game.tags, game.comments) for game in star.read_games(path)]
    assert found == [(TAGS, ["Top board"])] * 2
    assert "Ended by" not in path.read_text()


@pytest.mark.parametrize("row", ["1-Jan;;", ";Jan-00;", '"01. Jan"', "1/1/2000", "Result;01-Jan"])
def test_a_result_that_a_spreadsheet_made_a_date(row):
    checked = verdict(f'[Termination "time"]\n1;k3-m5;o15-m13\n{row}\n')
    (error,) = [one for one in checked.problems if one.severity == "error"]
    assert "a spreadsheet turned 1-0 into a date" in error.message
    assert (error.line, error.suggestion) == (3, "1-0")


def test_a_date_in_a_heading_is_no_result():
    assert [one.valid for one in verdicts(f"1-Jan\n{OPENING}\n2-Jan\n{OPENING}")] == [True, True]


@pytest.mark.parametrize("sign", ["$18", "∓", "+-", "+/=", "∞"])
def test_a_chess_sign_is_named(sign):
    error = verdict(f"1. k3-m5 {sign} o15-m13").first_error
    assert error.message.startswith(f'"{sign}" is a chess sign')


@pytest.mark.parametrize("separator", ["\n", "  ", ";"])
def test_a_file_of_sheets_without_moves_is_no_log(separator):
    sheet = (
        "Date: 3.16\nBlue: Table 4\nCoral: Table 15\nResult: {}" + separator + "Ended by: forfeit\n"
    )
    path = written("sheets.txt", "\n".join(map(sheet.format, ["1-0", "0-1", "1-0"])))
    assert [star.check(game).winner for game in star.read_games(path)] == ["Blue", "Coral", "Blue"]


def test_sheets_with_only_results_take_their_ending_from_an_option():
    path = written("sheets.txt", "Blue: A\nResult: 1-0\n\nBlue: B\nResult: 0-1\n")
    games = star.read_games(path, tags={"Termination": "adjudication"})
    assert [star.check(game).winner for game in games] == ["Blue", "Coral"]


COLUMN_HEADINGS = [
    "\tBlue\tCoral",
    ",Blue,Coral,Notes",
    '"";"Blue";"Coral"',
    "Blue  Coral",
    "Blue   Coral   Notes",
    "Blue - Coral",
    "| Blue | Coral |",
    "\tBlue\t\tCoral\t",
    "Blue\ttime\tCoral\ttime",
    "\tBlue\tCoral\t\tBlue\tCoral",
]


@pytest.mark.parametrize("row", COLUMN_HEADINGS)
@pytest.mark.parametrize("gap", ["", "\n"])
def test_the_headings_of_the_columns_start_no_game_and_name_no_player(row, gap):
    games = verdicts(f"{HEADING}{gap}{row}\n{OPENING}{FOOT}\n" * 2)
    assert [(game.valid, game.game.tags) for game in games] == [(True, TAGS)] * 2
    assert verdict(f"{row}\n{OPENING}").game.tags == {}


@pytest.mark.parametrize("result", ["1-Jan", "Ann won"])
@pytest.mark.parametrize(("is_first", "gap"), [(True, "\n"), (True, ""), (False, "\n")])
def test_a_walkover_with_an_unreadable_result_is_a_game_of_its_own(result, is_first, gap):
    walkover = f"Blue,Ann\nCoral,Bo\nResult,{result}\nEnded by,forfeit\n"
    sheets = [walkover, f"{HEADING}{OPENING}{FOOT}"]
    games = verdicts(gap.join(sheets if is_first else sheets[::-1]))
    by_player = {game.game.tags["Blue"]: game.valid for game in games}
    assert by_player == {"Ann": False, "Window seat": True}


@pytest.mark.parametrize(
    ("line", "tags"),
    [
        ("Blue - Ann, Coral - Bo", {"Blue": "Ann", "Coral": "Bo"}),
        ("Blue - Coral: Ann - Bo", {}),
        ("Event - Cup - Green - Room 2", {"Event": "Cup - Green - Room 2"}),
        ("Ended by,time,,forfeit,x", {}),
        ("Result: 1-0\t1-0", {"Result": "1-0"}),
    ],
)
def test_no_value_is_taken_from_its_neighbour(line, tags):
    assert verdict(f"{line}\n{OPENING}").game.tags == tags
