"""`starnote lsp`, driven over its standard input and output as an editor drives it."""

import random
import re
import sys
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from harness.lsp_client import CODECS, URI, Editor
from starnotation import Position
from starnotation.lsp.display import MAX_WARNINGS
from strategies import SCRAPS
from support import OPENING, not_on_windows, run, run_installed, sample, verdicts

NEARLY_HOME = (
    '[Setup "Blue: i13 l14 n14 p14 k15 m15 o15 l16 n16 m17; '
    'Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 q7"]\n'
)
# Characters of two, three and four bytes, and some at which only Python ends a line.
WIDE = "{é 棋 😀 \u2028 \x0c \x85}"


@pytest.fixture(scope="module")
def editors():
    with Editor("utf-8") as one, Editor("utf-16") as two, Editor("utf-32") as four:
        yield dict(zip(CODECS, (one, two, four), strict=True))


@pytest.fixture(params=CODECS)
def each_editor(editors, request):
    assert editors[request.param].capabilities["positionEncoding"] == request.param
    return editors[request.param]


@pytest.fixture
def editor(editors):
    return editors["utf-16"]


def problems(editor):
    return [(one["code"], editor.text_in(one["range"])) for one in editor.diagnostics]


def open_at(editor, text):
    """Open a text in which | is the cursor, and return that position."""
    editor.open(text.replace("|", ""))
    return editor.position(text.index("|"))


def fixes(editor, position, **context):
    where, context = {"start": position, "end": position}, {"diagnostics": [], **context}
    actions = editor.ask("codeAction", range=where, context=context)
    return {action["title"]: action["edit"]["changes"][URI] for action in actions}


def formatted(editor):
    editor.apply(editor.ask("formatting", options={"tabSize": 4, "insertSpaces": True}))
    return editor.text


def completions(editor, text):
    items = editor.ask("completion", position=open_at(editor, text))
    return {item["label"]: item["textEdit"] for item in items}


def coloured(editor, numbers):
    names = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    line = character = 0
    for at in range(0, len(numbers), 5):
        lines, step, width, kind, _ = numbers[at : at + 5]
        assert min(lines, step, width - 1) >= 0
        line, character = line + lines, step if lines else character + step
        start, end = ({"line": line, "character": character + more} for more in (0, width))
        yield editor.text_in({"start": start, "end": end}), names[kind]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_problem_is_shown_fixed_and_cleared(each_editor, line_end):
    editor = each_editor
    text = f"\ufeff{WIDE}\n1. k3-m5 o15-m13\n\ufeff2.\t{WIDE} m1|-i5 m17-o15-q13\n"
    position = open_at(editor, text.replace("\n", line_end))
    assert problems(editor) == [("route-omitted", "m1-i5")]
    assert editor.diagnostics[0]["severity"] == 2
    expected = editor.text.replace("m1-i5", "m1-k3-i5")
    editor.apply(fixes(editor, position)["Write m1-k3-i5"])
    assert (editor.text, editor.diagnostics) == (expected, [])


def test_prose_is_marked_over_all_its_lines(each_editor):
    each_editor.open(f"Club 😀\r\nnight 棋\r\n{OPENING}")
    assert problems(each_editor) == [("loose-text", "Club 😀\r\nnight 棋")]


def test_an_empty_file_has_no_problem_but_prose_alone_has(editor):
    editor.open("")
    assert editor.diagnostics == []
    editor.replace(0, 0, "Milk and eggs")
    assert [one["code"] for one in editor.diagnostics] == ["no-game"]


def test_a_repair_is_a_quick_fix_that_does_what_the_command_does(each_editor):
    editor = each_editor
    text = f"{WIDE} k3m5 *\n\n{sample('broken/slip')}\n1.  k3-m5 *\n"
    position = open_at(editor, text.replace("j12-m14", "j12|-m14"))
    assert [*fixes(editor, position, triggerKind=2)] == ["Write l10-j12-l14"]
    editor.apply(fixes(editor, position)["Repair the game: l10-j12-m14 becomes l10-j12-l14"])
    assert editor.text == run("repair", "-", stdin=text).stdout
    assert editor.diagnostics == []
    assert fixes(editor, position, only=["refactor"]) == {}


@pytest.mark.parametrize(
    ("text", "preferred"),
    [
        ("1. k3-m5 o15-m13 2. m1-|i5", True),
        ("1. k3 |m5", True),
        ("1. k3-m5 o15-m13 2. 12-|k3", False),
        (sample("broken/slip").replace("j12-m14", "j12|-m14"), False),
        ('[Jump| "long"] k3-m5', False),
    ],
    ids=range(5),
)
def test_only_a_certain_fix_is_preferred(editor, text, preferred):
    position = open_at(editor, text)
    where = {"start": position, "end": position}
    actions = editor.ask("codeAction", range=where, context={"diagnostics": []})
    assert actions[0]["isPreferred"] == preferred
    assert not any(action["isPreferred"] for action in actions[1:])


def test_program_text_gets_no_repair(editor):
    position = open_at(editor, "def later(n1, n2):\n    pass\n    return n2 |- n1\n")
    assert editor.diagnostics
    assert not [title for title in fixes(editor, position) if title.startswith("Repair")]


def test_the_fix_at_the_cursor_comes_first(editor):
    position = open_at(editor, "1. k3-m5 o15-m13 2. m1-i5 m17|-q13")
    assert [*fixes(editor, position)] == ["Write m17-o15-q13", "Write m1-k3-i5"]


def test_a_selection_offers_the_repair_of_a_move_after_games_with_warnings(editor):
    warned = "1. k3-m5 o15-m13 2. m1-i5 *\n\n"
    slip = sample("broken/slip").partition("\n")[2]
    editor.open(f"{warned * 5}Blue: Window seat\n{slip}")
    whole = editor.range(0, len(editor.text))
    actions = editor.ask("codeAction", range=whole, context={"diagnostics": []})
    titles = [action["title"] for action in actions]
    assert titles.count("Write m1-k3-i5") == 5
    assert titles[-1] == "Repair the game: l10-j12-m14 becomes l10-j12-l14"


@pytest.mark.parametrize(
    "text",
    [
        f"Club night\r\n1;k3m5;o15m13\r\n2;m1-i5 {WIDE}",
        "1. k3-l4  *\n\n1. K3-M5 *\n\n1. k3-m5\n*\n",
        "1. k3-m5 * 1. k3-m5 *\n\n\n",
        "",
    ],
)
def test_formatting_is_that_of_fmt(each_editor, text):
    each_editor.open(text)
    assert formatted(each_editor) == run("fmt", "-", stdin=text).stdout_bytes.decode()
    assert each_editor.ask("formatting", options={"tabSize": 2, "insertSpaces": True}) == []


@pytest.mark.parametrize(
    "text", ["<p>\nk3m5 *\n</p>", '{"moves": []}', "def f(\n  *,\n  b):\n  pass\n", "k3m5 {\ud800}"]
)
def test_what_fmt_refuses_is_left_with_a_reason(editor, text):
    editor.open(text)
    editor.messages.clear()
    assert formatted(editor) == text
    assert editor.messages[0].startswith("The text is left as it is: ")


def test_hovering_shows_the_board_after_the_move(each_editor):
    position = open_at(each_editor, f"{OPENING}*\n\n1. k3-m5 o15-m13 {WIDE} 2. ｍ1-|i5")
    answer = each_editor.ask("hover", position=position)
    assert each_editor.text_in(answer["range"]) == "ｍ1-i5"
    lines = answer["contents"]["value"].splitlines()
    assert lines[:2] == ["Round 2: Blue plays m1-k3-i5", "```"]
    assert lines[-7:-2] == [
        " 5  .   .   .   .  [B]  .   B   .   .   .   .   .   .",
        " 4                    B   B   B   B",
        " 3                      o   B   B",
        " 2                        B   B",
        " 1                          o",
    ]


def test_an_editor_that_asks_for_pictures_gets_the_board_as_one():
    with Editor(pictures=True) as editor:
        answer = editor.ask("hover", position=open_at(editor, "1. k3-m5 o15-m13 2. m1-|i5"))
    heading, encoded = re.fullmatch(
        r"(.*)\n\n!\[.*\]\(data:image/svg\+xml;base64,(.*)\)", answer["contents"]["value"]
    ).groups()
    assert heading == "Round 2: Blue plays m1-k3-i5"
    picture = ElementTree.fromstring(b64decode(encoded))
    assert int(picture.get("height")) < 250
    assert [*picture.itertext()].count("B") == 10
    assert picture.findall("{*}polyline")


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("k3-m5 o15-m13 (k15-m13 (1... l14-|k13))", "Round 1: Coral plays l14-k13"),
        ("k3-m5 (k3-l4) o15|-m13 oops", "Round 1: Coral plays o15-m13"),
        ("k3|-l4", "Round 1: Blue to move; this move is illegal"),
        (NEARLY_HOME + "i13-|j14", "Round 1: Blue plays i13-j14; Blue wins by filling the target"),
        ("k3-m9 (k3-m5 k15|-m13)", "Round 1: Coral plays k15-m13"),
        ("k3-m5 k15-m13 (k15-i13 oops) m3|-k5", "Round 2: Blue plays m3-k5"),
        ("k3-l4 o15|-m13", None),
        ("k3-m5 {k3|-m5}", None),
        ('[Pieces "3"] k3|-m5', None),
    ],
)
def test_hovering_follows_variations_and_errors(editor, text, heading):
    answer = editor.ask("hover", position=open_at(editor, text))
    assert (answer and answer["contents"]["value"].partition("\n")[0]) == heading


@pytest.mark.parametrize(
    ("text", "played"),
    [
        ("|", []),
        ("1. k3-m5 o1|", ["k3-m5"]),
        ("1. k3-m5 o15-m13\n2.m1-|", ["k3-m5", "o15-m13"]),
        ('1. k3-m5 o15-m13\n2. |\n\n[Event "Next"]\n1. l4-m5', ["k3-m5", "o15-m13"]),
        ("1. k3-m5 o15-m13 (1... |) 2. m1-i5", ["k3-m5"]),
        ("1. k3-m5 (1. l4-m5 |", ["l4-m5"]),
        ("1. k3-m5 (1. l4-m5) |", ["k3-m5"]),
        ('"1","k3-m5","o|"', ["k3-m5"]),
        (f"{OPENING}*\n\n1. |", []),
    ],
)
def test_completion_offers_the_legal_moves(editor, text, played):
    position = Position.start()
    for move in played:
        position = position.play(move)
    assert [*completions(editor, text)] == [*map(str, position.legal_moves())]


@pytest.mark.parametrize(
    "text", ["k3-m5 {o|}", "k3-m5 {o|", "k3-m5 # |", "k3-l4 |", "{\n1. |\n}", "{\n[|\n}"]
)
def test_completion_is_silent_where_no_move_can_stand(editor, text):
    assert completions(editor, text) == {}


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        (f"{WIDE} k3-m5 o15|-m1!", "o15-m13", f"{WIDE} k3-m5 o15-m13!"),
        (NEARLY_HOME + "1. i13-j14\n|", "1-0", NEARLY_HOME + "1. i13-j14\n1-0"),
        ("[Ju|]", "Jumps", '[Jumps "$1"]'),
        ('[Blue "😀"] [|', "Jumps", '[Blue "😀"] [Jumps "$1"]'),
        ('[Ju|mp "long"]', "Jumps", '[Jumps "long"]'),
        ('[jumps "|', "long", '[jumps "long"]'),
        ('[Jumps "s|hort"]', "long", '[Jumps "long"]'),
        ('[Termination "|]', "time", '[Termination "time"]'),
        ('[Blue "A \\"B\\""] *\n\n[Coral "|"]', 'A "B"', '[Coral "A \\"B\\""]'),
    ],
)
def test_a_completion_replaces_what_was_typed(each_editor, text, label, expected):
    each_editor.apply([completions(each_editor, text)[label]])
    assert each_editor.text.endswith(expected)


def test_tags_are_completed_for_the_game_at_hand(editor):
    seats = '[Seats "Blue Yellow Purple"]\n'
    names = completions(editor, f'[Jumps "long"] {OPENING}\n[Site "x"]\n[|\n{seats}').keys()
    assert {"Yellow", "Jumps", "Setup"} <= names
    assert not {"Coral", "Seats", "Site"} & names
    results = ["1-0-0", "0-1-0", "0-0-1", "1/3-1/3-1/3", "*"]
    assert [*completions(editor, f'{seats}[Result "|"]')] == results
    for name in ("Seats", "Pieces", "TargetLock", "MoveLimit", "Passes", "SideCorners", "Setup"):
        values = completions(editor, f'[{name} "|"]')
        assert values
        alone = {*values} - {"any"}  # That one needs a Setup.
        assert all(verdicts(f'[{name} "{value}"]')[0].problems == [] for value in alone)


def test_the_outline_and_the_folds(each_editor):
    editor = each_editor
    first = '[Blue "😀\x1b"]\n[Event "Cup"]\n\n1. k3-m5 {one\ntwo}\n(1. l4-m5\no15-m13)\n*'
    editor.open(f"\n{first}\n\nk3-l4 * {WIDE} k3-m5")
    symbols = editor.ask("documentSymbol")
    assert [(one["name"], one["detail"], editor.text_in(one["range"])) for one in symbols] == [
        ("Game 1: 😀\\x1b v Coral, Cup", "unfinished after 1 move", first),
        ("Game 2", "invalid, with 0 legal moves replayed", f"k3-l4 * {WIDE}"),
        ("Game 3", "unfinished after 1 move", "k3-m5"),
    ]
    folds = [(one["startLine"], one["endLine"], one["kind"]) for one in editor.ask("foldingRange")]
    assert folds == [(1, 8, "region"), (4, 5, "comment"), (6, 7, "region")]


def test_colouring_goes_on_after_an_error(each_editor):
    each_editor.open('Cup 😀\r\n[Blue “棋 😀”]\r\n 1;"k3-m5!";oops {😀\r\n b} (ｌ４－ｍ５) * # end')
    assert [*coloured(each_editor, each_editor.ask("semanticTokens/full")["data"])] == [
        ("Cup 😀", "comment"),
        ("Blue", "type"),
        ("“棋 😀”", "string"),
        ("1", "number"),
        ("k3-m5", "function"),
        ("!", "keyword"),
        ("{😀", "comment"),
        ("b}", "comment"),
        ("(", "operator"),
        ("ｌ４－ｍ５", "function"),
        (")", "operator"),
        ("*", "keyword"),
        ("# end", "comment"),
    ]


def test_an_edit_or_a_range_needs_the_colours_of_one_game_only(editor):
    editor.open("1. k3-m5\n*\n\n" * 50)
    full = editor.ask("semanticTokens/full")
    editor.replace(248, 248, "!\n")
    (edit,) = editor.ask("semanticTokens/full/delta", previousResultId=full["resultId"])["edits"]
    assert (edit["start"], edit["deleteCount"], len(edit["data"])) == (20 * 15, 15, 20)
    part = editor.ask("semanticTokens/range", range=editor.range(244, 246))
    assert [text for text, _ in coloured(editor, part["data"])] == ["1.", "k3-m5", "!", "*"]
    assert "data" in editor.ask("semanticTokens/full/delta", previousResultId="lost")


def test_far_warnings_are_counted_and_errors_are_always_shown(editor):
    editor.open("2. k3-m5 *\n" * (MAX_WARNINGS + 50) + "k3-l4 *\n2. k3-m5 *")
    *shown, note = editor.diagnostics
    assert (len(shown), shown[-1]["code"]) == (MAX_WARNINGS + 1, "occupied")
    assert note["message"].startswith("not shown: 51 warnings")
    editor.replace(len(editor.text), len(editor.text), " ")
    assert editor.diagnostics[-2]["range"]["start"]["line"] == MAX_WARNINGS + 51


def test_half_typed_texts(each_editor):
    """After each random edit, every request is answered, with places that are in the text."""
    editor, rng = each_editor, random.Random(each_editor.capabilities["positionEncoding"])
    scraps = [*SCRAPS, WIDE, "😀", "\r\n", "[", '[Jumps "', "k3-", "\ud83d ", "\0"]
    game = f'[Blue "棋"]\n\n{OPENING}(2... l14-k13) {WIDE}\n*\n\n'
    for _ in range(4):
        editor.open(game * 3)
        colours = editor.ask("semanticTokens/full")
        for _ in range(15):
            start = rng.randint(0, len(editor.text))
            ends = start, min(len(editor.text), start + rng.choice([0, 0, 1, 5, 40]))
            start, end = (at - (editor.text[at - 1 : at + 1] == "\r\n") for at in ends)
            editor.replace(start, end, rng.choice(scraps))
            position = editor.position(start)
            places = [*editor.diagnostics, *editor.ask("documentSymbol")]
            places += filter(None, [editor.ask("hover", position=position)])
            places += [item["textEdit"] for item in editor.ask("completion", position=position)]
            places += [edits[0] for edits in fixes(editor, position).values()]
            places += editor.ask("formatting", options={"tabSize": 4, "insertSpaces": True})
            assert all(
                first <= last for first, last in (editor.offsets(p["range"]) for p in places)
            )
            assert all(fold["startLine"] < fold["endLine"] for fold in editor.ask("foldingRange"))
            delta = editor.ask("semanticTokens/full/delta", previousResultId=colours["resultId"])
            numbers = colours["data"]
            for edit in delta["edits"]:
                numbers[edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
            colours = editor.ask("semanticTokens/full")
            assert numbers == colours["data"]
            assert all(text.strip() for text, _ in coloured(editor, numbers))
        after_edits = editor.diagnostics
        editor.open(editor.text)
        assert editor.diagnostics == after_edits


def test_several_changes_whole_texts_and_positions_past_the_end(editor):
    editor.open("old")
    far = {"line": 0, "character": 99}, {"line": 9, "character": 0}
    editor.send_changes(
        {"text": "k3-m5\r\n"},
        {"range": {"start": far[0], "end": far[0]}, "text": " o15-m13"},
        {"range": {"start": far[1], "end": far[1]}, "text": "m1-i5"},
    )
    editor.text = "k3-m5 o15-m13\r\nm1-i5"
    assert problems(editor) == [("route-omitted", "m1-i5")]


def test_closing_clears_the_problems(editor):
    editor.open("k3-l4")
    editor.notify("textDocument/didClose", {"textDocument": {"uri": URI}})
    with pytest.raises(RuntimeError, match="is not open"):
        editor.ask("foldingRange")
    assert editor.diagnostics == []


# Runs the command, and ends the process if anything is opened for writing.
READ_ONLY = """
import os, sys
from starnotation.cli.main import main

def forbid_writing(event, arguments):
    if event == "open" and not isinstance(arguments[0], int):
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            os._exit(9)

sys.addaudithook(forbid_writing)
main()
"""


def test_a_plain_editor_is_served_and_no_file_is_written():
    command = [sys.executable, "-B", "-c", READ_ONLY, "lsp", "--stdio"]
    with Editor(features={}, command=command) as editor:
        position = open_at(editor, "k3|m5 *\n\n" + sample("broken/slip"))
        assert editor.ask("hover", position=position)["contents"]["kind"] == "plaintext"
        assert editor.ask("documentSymbol")[0]["location"]["uri"] == URI
        assert len(fixes(editor, editor.diagnostics[0]["range"]["start"])) == 2
        assert formatted(editor).startswith("1. k3-m5\n*\n")
        assert completions(editor, "[Ju|]")["Jumps"]["newText"] == "Jumps"
        editor.call("shutdown")
        editor.notify("exit")
        assert editor.process.wait(60) == 0


def test_leaving_without_shutting_down_gives_status_1():
    result = run_installed("lsp", input="")
    assert (result.returncode, result.stdout, result.stderr) == (1, "", "")


@not_on_windows("signals")
def test_a_signal_ends_it():
    with Editor() as editor:
        editor.process.terminate()
        assert editor.process.wait(60) == -15


def test_without_the_extra_the_command_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    result = run("lsp")
    assert (result.exit_code, 'pip install ".[editor]"' in result.stderr) == (2, True)
