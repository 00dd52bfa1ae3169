import pytest

from starnotation.editing.editor import Editor, enter
from starnotation.files.write import StoredGame
from starnotation.formats.reading import ReadOptions
from support import OPENING, sample, verdict, verdicts, written


def edited(text, *lines):
    """What is saved after these lines are typed; `<` steps back."""
    saved = []
    editor = Editor(verdict(text), saved.append)
    for line in lines:
        if line == "<":
            editor.cursor = editor.cursor.back()
        else:
            enter(editor, line)
    return saved[-1]


RESIGNED = '[Result "1-0"]\n[Termination "resignation"]\n\n1. k3-m5\n1-0\n'


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["O15 → M13! {x} 2. m1i5"], "1. k3-m5 o15-m13! {x}\n2. m1-k3-i5\n*\n"),
        (["?", "!?", "# a {b}", "{c}"], "1. k3-m5!? {a \\{b\\}} {c}\n*\n"),
        (["!", "!", "# a", "#"], "1. k3-m5\n*\n"),
        (["<", "# first"], "{first}\n1. k3-m5\n*\n"),
        (['[blue "A"][Site "B"]', '[Site ""]'], '[Blue "A"]\n\n1. k3-m5\n*\n'),
        (["<", "l4-m5", "j14-i13"], "1. k3-m5 (1. l4-m5 j14-i13)\n*\n"),
        (["<", "l4-m5", "<", "k3-m5", "!"], "1. k3-m5! (1. l4-m5)\n*\n"),
        (["<", "l4-m5 j14-i13", "promote", "!"], "1. l4-m5 (1. k3-m5) 1... j14-i13!\n*\n"),
        (["<", "l4-m5", "delete"], "1. k3-m5\n*\n"),
        (["o15-m13 m1-i5", "<", "delete"], "1. k3-m5\n*\n"),
        (["o15-m13", "!", "undo", "undo", "redo"], "1. k3-m5 o15-m13\n*\n"),
        (["resign"], RESIGNED),
        (["win blue time"], RESIGNED.replace("resignation", "time")),
        (["draw"], RESIGNED.replace("resignation", "agreement").replace("1-0", "1/2-1/2")),
        (["resign Blue", "delete"], '[Result "*"]\n\n1. k3-m5\n*\n'),
    ],
    ids=str,
)
def test_each_change_is_saved_in_the_written_form(lines, text):
    assert edited("1. k3-m5", *lines) == text


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["m5-n6"], "Coral's turn"),
        (["o15 m13"], "try o15-m13"),
        (["hello"], "is no move"),
        (['[Seats "Coral Blue"]'], "Coral's turn"),
        (['[Pieces "12"]'], "10 or 15"),
        (['[Result "1-0"]'], "still open"),
        (["resign", "o15-m13"], "ended by resignation"),
        (["undo"], "nothing to undo"),
        (["promote"], "takes a variation"),
    ],
    ids=str,
)
def test_a_refusal_gives_its_reason(lines, reason):
    with pytest.raises(ValueError, match=reason):
        edited("1. k3-m5", *lines)


def test_deleting_the_winning_move_reopens_the_game():
    reopened = verdict(edited(sample("anti-blocking-win"), "delete"))
    assert (reopened.problems, str(reopened)) == ([], "unfinished after 18 moves")


def test_a_move_typed_at_a_fault_takes_its_place():
    mended = verdict(edited(sample("broken/slip"), "# here", "l10-l14"))
    assert mended.positions() == verdict(sample("filled-win")).positions()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_other_games_keep_their_bytes(encoding):
    before, after = "Zoë\r\n1. K3xM5 * ", '[Event "c"]\r\n1. k3-l4 {oops'
    path = written("games.txt", f"{before}1. l4-m5\r\n{after}".encode(encoding))
    stored = StoredGame(str(path), 2, ReadOptions())
    enter(Editor(stored.verdict, stored.save), "j14-i13")
    assert path.read_bytes() == f"{before}1. l4-m5 j14-i13\r\n*\r\n\r\n{after}".encode(encoding)


@pytest.mark.parametrize("first", ['[Event "not begun"]', OPENING, OPENING + "*"])
def test_a_new_game_never_runs_into_the_last(first):
    path = written("games.txt", first)
    stored = StoredGame(str(path), None, ReadOptions(tags={"Jumps": "long"}))
    enter(Editor(stored.verdict, stored.save), "k3-m5")
    old, new = verdicts(path.read_text())
    assert path.read_text().startswith(first)
    assert (old.game.tags, new.game.tags["Jumps"]) == (verdict(first).game.tags, "long")


@pytest.mark.parametrize(
    ("content", "reason"),
    [("1. k3-m5 oops o15-m13", "broken at line 1"), ("Milk", "not empty"), (b"{\xe9} *", "UTF-8")],
)
def test_a_game_that_could_not_be_saved_whole_is_not_opened(content, reason):
    with pytest.raises(ValueError, match=reason):
        StoredGame(str(written("game.txt", content)), 1, ReadOptions())
