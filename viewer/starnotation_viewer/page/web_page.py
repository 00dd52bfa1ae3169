"""A web page that replays games. Every frame is computed here, so its script knows no rules."""

import json
import re
import unicodedata
from importlib.resources import files
from pathlib import PurePath

from starnotation.analysis.solving import Puzzle, puzzle_of
from starnotation.checking.cursor import Cursor, Path
from starnotation.checking.move_numbers import round_label
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import is_review_comment
from starnotation.editing.tidy import result_reached, tidy
from starnotation.formats.json.writer import Json
from starnotation.notation.write import write
from starnotation.problems.printable import isolated, one_line, printable
from starnotation.record.move_data import pairs_in
from starnotation.rules.board import COLOURS
from starnotation_viewer import captions, palette
from starnotation_viewer.advantage import advantage_of
from starnotation_viewer.page.board_data import board_json, marks_json
from starnotation_viewer.page.puzzle_data import puzzle_json
from starnotation_viewer.review_data import chance_text
from starnotation_viewer.scene import Scene, target_owners

_STYLES = ("replay.css", "print.css")
# These are joined into one script, in this order.
_SCRIPTS = (
    "elements.js",
    "board.js",
    "graph.js",
    "move_list.js",
    "game_picker.js",
    "puzzle.js",
    "notes.js",
    "print.js",
    "replay.js",
    "controls.js",
)
# A review's summary is one comment, which is shown with a paragraph for each of these topics.
_SUMMARY_TOPIC = re.compile(
    rf"(?<=\.) (?=(?:{'|'.join(COLOURS)})(?::|'s finish)|The game turned|No finish)"
)
_EXTENSION = re.compile(r"(\.[a-z][a-z0-9]{0,6})?(\.gz)?$", re.IGNORECASE)


def page_template() -> tuple[str, str]:
    """Return the text before and after the games, which go between them, separated by commas."""
    page = _joined("replay.html")
    parts = {
        "STYLE": _joined(*_STYLES),
        "SCRIPT": _joined(*_SCRIPTS),
        "BOARD": _script_json(board_json()),
    }
    for mark, text in parts.items():
        page = page.replace(f"/*{mark}*/", text)
    before, _, after = page.partition("/*GAMES*/")
    return before, after


def _joined(*names: str) -> str:
    folder = files("starnotation_viewer.page")
    return "\n".join(folder.joinpath(name).read_text(encoding="utf-8") for name in names)


def game_json(verdict: Verdict) -> str:
    start, tags = Cursor(verdict), verdict.game.tags
    seats = start.position.rules.seats
    advantage, puzzle = advantage_of(verdict), puzzle_of(verdict)
    game = {
        "title": isolated(one_line(captions.title(verdict))),
        "players": one_line(captions.players(verdict, 40)),
        "file": _download_name(verdict),
        "graph": {
            "title": advantage.title,
            "values": [value and round(value, 2) for value in advantage.values],
            "leaders": [seats.index(seat) for seat in advantage.leaders],
        },
        "tags": _tags(verdict),
        "result": result_reached(verdict),
        "seats": [
            {
                "colour": seat,
                "player": isolated(one_line(tags.get(seat, ""))),
                "fill": palette.PIECE[seat],
                "letter": palette.PIECE_LETTER[seat],
            }
            for seat in seats
        ],
        "targets": target_owners(start.position.rules),
        "start": _start_frame(verdict),
        "moves": _line_frames(verdict, ()),
        "puzzle": puzzle and puzzle_json(puzzle) | _unsolved(puzzle),
        "record": write(tidy(verdict)),
    }
    return _script_json(game)


def _tags(verdict: Verdict) -> list[list[str]]:
    return [[name, isolated(one_line(value))] for name, value in verdict.game.tags.items()]


def _unsolved(puzzle: Puzzle) -> Json:
    """Return what replaces the game's own tags and start until the puzzle is solved."""
    return {"tags": _tags(puzzle.unsolved), "start": _start_frame(puzzle.unsolved)}


def _download_name(verdict: Verdict) -> str:
    """Name the download after the file, or else the players, without an extension."""
    stem = _EXTENSION.sub("", PurePath(verdict.game.source.file).name, count=1)
    return _safe_name(stem) or _safe_name(captions.players(verdict, 40)) or "game"


def _safe_name(name: str) -> str:
    """Keep letters, digits, dots, and the vowel signs and joiners that many scripts need."""
    spaced = "".join(
        character
        if character in "._\u200c\u200d" or unicodedata.category(character)[0] in "LMN"
        else " "
        for character in name
    )
    return "-".join(spaced.split())[:80].strip(".-")


def _start_frame(verdict: Verdict) -> Json:
    return _frame(Cursor(verdict)) | {"cells": verdict.line.start.cell_text}


def _line_frames(verdict: Verdict, path: Path) -> list[Json]:
    frames = []
    for index, played in enumerate(Cursor(verdict, path).line.moves):
        variations = [
            {
                "moves": _line_frames(verdict, (*path, (index, other))),
                "comments": _paragraphs(captions.for_people(variation.comments)),
            }
            for other, variation in enumerate(played.variations)
        ]
        move = {
            "round": round_label(played.before),
            "label": captions.short_move_text(played.move) + (played.mark or ""),
            "mark": played.mark,
            "hasComment": captions.has_comment(played),
            "variations": variations,
        }
        frame = _frame(Cursor(verdict, path, index + 1))
        frames.append(frame | _without_empty(move) | {"mover": played.before.place})
    return frames


def _frame(cursor: Cursor) -> Json:
    """Return what the page shows at one cursor. The script moves the piece along the route."""
    scene, ending = Scene.at(cursor), captions.ending_text(cursor)
    position = scene.position
    places = range(len(position.rules.seats))
    frame = {
        **marks_json(scene),
        "inTarget": [f"{position.in_target(n)}/{position.rules.pieces}" for n in places],
        "clocks": captions.clocks_at(cursor),
        "caption": captions.last_move_text(cursor),
        "ending": ending,
        "comments": _paragraphs(captions.comments_at(cursor)),
        "data": _data_text(cursor.comments),
        "chance": chance_text(cursor),
        "branch": captions.variation_text(cursor),
    }
    return _without_empty(frame) | {"toMove": None if ending else position.place}


def _without_empty(fields: Json) -> Json:
    """Most fields of most frames are empty. The script fills them in, which keeps pages small."""
    return {name: value for name, value in fields.items() if value}


def _paragraphs(comments: list[str]) -> list[str]:
    return [
        printable(captions.comment_text(paragraph))
        for comment in comments
        for paragraph in (
            _SUMMARY_TOPIC.split(comment) if is_review_comment(comment) else [comment]
        )
    ]


def _data_text(comments: list[str]) -> str:
    pairs = (pair for comment in comments for pair in pairs_in(comment))
    return one_line(", ".join(f"{name} {value}".strip() for name, value in pairs))


def _script_json(value: Json) -> str:
    """Encode JSON so that no string in it can close a script element or open a comment."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
