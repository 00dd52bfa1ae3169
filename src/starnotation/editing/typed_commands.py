"""Interpreting a line typed into the editor: moves, a mark, a comment, a tag or a command."""

import re
from typing import cast

from starnotation.editing.editor import Editor
from starnotation.notation.lenient import tags_on_line
from starnotation.notation.spelling import fold
from starnotation.notation.split import games_in
from starnotation.problems.wording import Word, one_of, shortened
from starnotation.record.arrows import COLOURS, Arrow, Ring, parse_drawing
from starnotation.record.moves import MARKS, Mark
from starnotation.record.tag_names import OFF_BOARD
from starnotation.rules import board
from starnotation.rules.outcome import Ending

_DRAW_ENDINGS: tuple[Ending, ...] = ("agreement", "repetition", "adjudication")
_WIN_ENDINGS = tuple(ending for ending in OFF_BOARD if ending not in _DRAW_ENDINGS[:2])
_HOLE = re.compile(r"[a-z][0-9]+")


def enter(editor: Editor, typed: str) -> None:
    """Execute the line. Raises `ValueError` with the reason if it is refused."""
    text = typed.strip()
    word, *rest = fold(text).lower().split() or [""]
    commands = {"undo": editor.undo, "redo": editor.redo, "u": editor.undo}
    commands |= {"delete": editor.delete, "promote": editor.promote}
    if word in commands and not rest:
        commands[word]()
    elif word in MARKS and not rest:
        editor.mark(word)
    elif text.startswith("#"):
        editor.comment(text[1:].strip())
    elif text.startswith("{"):
        editor.comment(text[1:].removesuffix("}").strip())
    elif text.startswith("[%"):
        editor.comment(text)
    elif word in ("arrow", "ring"):
        _draw(editor, word, " ".join(rest))
    elif drawing := parse_drawing(text):
        editor.toggle_drawing(drawing)
    elif text.startswith("["):
        tags, is_whole = tags_on_line(text, fold(text), 0)
        if not is_whole:
            raise ValueError('write a tag as [Name "value"]')
        for tag in tags:
            editor.tag(tag.name, tag.value)
    elif word == "replace":
        editor.replace(" ".join(rest))
    elif word in ("resign", "win", "draw"):
        _finish(editor, word, rest)
    else:
        _play(editor, text)


def colour_named(name: str) -> str:
    """Return the letter of an arrow's colour, which is green if there is no name."""
    letters = {colour: letter for letter, colour in COLOURS.items()}
    return letters[one_of(name or "green", tuple(letters))]


def _draw(editor: Editor, word: str, text: str) -> None:
    """Interpret the rest of `arrow k3-m5 red` or `ring m9`. With no rest, remove them all."""
    if not text:
        editor.clear_drawings(Arrow if word == "arrow" else Ring)
        return
    names = _HOLE.findall(text)
    if unknown := [name for name in names if name not in board.NUMBERS]:
        raise ValueError(f"there is no hole {shortened(unknown[0])}")
    holes = [board.NUMBERS[name] for name in names]
    if word == "ring" and len(holes) != 1:
        raise ValueError("a ring needs one hole, as in: ring m9 red")
    if word == "arrow" and (not holes or holes[0] == holes[-1]):
        raise ValueError("an arrow needs two holes, as in: arrow k3-m5 red")
    colour = colour_named(_HOLE.sub("", text).strip(" -"))
    editor.toggle_drawing(
        Ring(colour, holes[0]) if word == "ring" else Arrow(colour, holes[0], holes[-1])
    )


def _finish(editor: Editor, word: str, rest: list[str]) -> None:
    seats = editor.cursor.position.rules.seats
    if word == "draw":
        editor.finish(None, _one_of(rest, _DRAW_ENDINGS))
    elif word == "win" and rest:
        editor.finish(_one_of(rest[:1], seats), _one_of(rest[1:], _WIN_ENDINGS))
    elif word == "resign" and len(seats) == 2:
        loser = _one_of(rest or [editor.cursor.position.seat], seats)
        editor.finish(seats[1 - seats.index(loser)], "resignation")
    else:
        raise ValueError(f"name the winner, as in: win {seats[0]}")


def _one_of(words: list[str], allowed: tuple[Word, ...]) -> Word:
    """Return the allowed word that was given, or the first allowed word by default."""
    return one_of(" ".join(words), allowed) if words else allowed[0]


def _play(editor: Editor, text: str) -> None:
    from starnotation.notation.parse import parse

    game, *others = map(parse, games_in(text))
    if problem := next((p for p in game.problems if p.code == "syntax"), None):
        raise ValueError(problem.message + f"; try {problem.suggestion}" * bool(problem.suggestion))
    has_other_content = others or game.problems or game.result or game.tag_list or game.comments
    if has_other_content or not game.moves or any(move.variations for move in game.moves):
        raise ValueError(f'"{shortened(text)}" is no move or command; help lists them')
    for move in game.moves:
        editor.play(str(move))
        if move.mark:
            editor.mark(cast(Mark, move.mark))
        for comment in filter(None, move.comments):
            editor.comment(comment)
