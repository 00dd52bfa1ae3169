"""The board's shapes as JSON. The page draws the same shapes as the pictures do.

A puzzle as JSON: every point that a correct attempt can reach, and the moves at each.

A web page that replays games. Every frame is computed here, so its script knows no rules.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from pathlib import PurePath

from starnotation.checking.cursor import Cursor, Path, round_label
from starnotation.checking.tags import tags_for
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import REVIEW_PREFIX, without_labels
from starnotation.editing.tidy import result_reached, tidy
from starnotation.formats.json.writer import Json
from starnotation.notation.write import write
from starnotation.problems.wording import isolated, one_line, printable
from starnotation.record.arrows import COLOURS
from starnotation.record.move_data import pairs_in
from starnotation.reviewing.puzzles import Puzzle, Step, puzzle_of
from starnotation.rules import board
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation_viewer import captions, palette
from starnotation_viewer.pictures import drawing
from starnotation_viewer.pictures.drawing import Disc, Label, Point, Shape
from starnotation_viewer.review_data import chance_text
from starnotation_viewer.scene import Scene, advantage_of, target_owners

_ORIGIN = (0.0, 0.0)
_PALETTE_NAMES = {colour: name for name, colour in palette.PICTURE.items()}


def board_json() -> Json:
    """Return the shapes that all games share.

    The shapes of a hole, a piece and a selection are centred on (0, 0), for the page to place.
    """
    position, origins = Position.start(), [_ORIGIN]
    selected, destination = Scene(position, selected=0), Scene(position, destinations=(0,))
    return {
        "centres": [_rounded(centre) for centre in drawing.CENTRES],
        "names": board.NAMES,
        "background": _shapes(drawing.background("Blue")),
        "flippedBackground": _shapes(drawing.background("Coral")),
        "hole": _shapes([drawing.hole_shape(_ORIGIN, None)]),
        "targets": {seat: _shapes([drawing.hole_shape(_ORIGIN, seat)]) for seat in board.COLOURS},
        "pieces": {seat: _shapes(drawing.piece_shapes(_ORIGIN, seat)) for seat in board.COLOURS},
        "selected": _shapes(drawing.under_pieces(selected, origins)),
        "destination": _shapes(drawing.under_pieces(destination, origins)),
    }


def marks_json(scene: Scene) -> Json:
    """Return a scene's marks. `drawings` describes its arrows and rings to a screen reader."""
    drawings = [
        f"{COLOURS[colour]} arrow {'-'.join(board.NAMES[hole] for hole in route)}"
        for colour, route in scene.arrows
    ]
    drawings += [f"{COLOURS[colour]} ring {board.NAMES[hole]}" for colour, hole in scene.rings]
    return {
        "route": scene.route,
        "under": _shapes(drawing.under_pieces(scene, drawing.CENTRES)),
        "over": _shapes(drawing.over_pieces(scene, drawing.CENTRES)),
        "drawings": ", ".join(drawings),
    }


def _shapes(shapes: Iterable[Shape]) -> list[list[object]]:
    return [*map(_shape, shapes)]


def _shape(shape: Shape) -> list[object]:
    """Return a shape's kind and then its fields. A colour that follows the theme is named."""
    if isinstance(shape, Disc):
        colours = _colour(shape.fill), _colour(shape.outline)
        return ["disc", _rounded(shape.centre), shape.radius, *colours, shape.width]
    if isinstance(shape, Label):
        colour = _colour(shape.colour)
        return ["label", _rounded(shape.centre), shape.text, shape.size, colour, shape.bold]
    return ["path", [*map(_rounded, shape.points)], _colour(shape.colour), shape.width, shape.fill]


def _colour(colour: str | None) -> str | None:
    """Give a palette colour by its name, so that the page can use its light or its dark form."""
    return _PALETTE_NAMES.get(colour or "", colour)


@lru_cache(maxsize=4096)  # The marks of moves use the same few points again and again.
def _rounded(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)


# Rules that the conditions leave out. The board shows the seats and pieces, and `Passes` is only
# there to let the other seats pass.
_UNSTATED_RULES = ("Seats", "Pieces", "Passes")


def puzzle_json(puzzle: Puzzle) -> Json:
    """Return the question, the answer and the steps of a puzzle.

    A step's `accepted` maps each correct move, written as its two ends, to two indexes: that of
    the move in `moves`, and that of the next step in `steps`. Its `replies` index `moves` too.
    """
    steps, accepted = puzzle.accepted_moves()
    indexes: dict[Move, int] = {}

    def index(move: Move) -> int:
        return indexes.setdefault(move, len(indexes))

    steps_json = [
        {
            "accepted": {
                captions.short_move_text(move): [index(move), following]
                for move, following in moves.items()
            },
            "replies": [index(move) for move in step.replies],
            **({"isSolved": True} if step.is_solved else _choices(puzzle, step)),
        }
        for step, moves in zip(steps, accepted, strict=True)
    ]
    return {
        "question": one_line(puzzle.question),
        "conditions": _conditions(puzzle),
        "answer": captions.answer_text(puzzle),
        "isFinish": puzzle.is_finish,
        "length": puzzle.length,
        "steps": steps_json,
        "moves": [
            {"text": f"{move.seat} {move}", **marks_json(Scene.of_move(puzzle.start, move))}
            for move in indexes
        ],
    }


def _conditions(puzzle: Puzzle) -> str:
    """State the rules that the board does not show, which matters most on a printed sheet."""
    sentences = []
    replies = [move for move in puzzle.first.rest if move.seat != puzzle.seat]
    if replies and not any(move.numbers for move in replies):
        sentences.append(f"Only {puzzle.seat} moves.")
    tags = tags_for(puzzle.start.rules)
    if rules := [f"{name} {value}" for name, value in tags.items() if name not in _UNSTATED_RULES]:
        sentences.append(f"Rules: {', '.join(rules)}.")
    return " ".join(sentences)


def _choices(puzzle: Puzzle, step: Step) -> Json:
    """Return where each piece can go, and what the record says about other moves."""
    destinations: dict[int, list[int]] = {}
    remarks = {}
    for move in step.position.legal_moves():
        if move.numbers:
            destinations.setdefault(move.numbers[0], []).append(move.numbers[-1])
        if remark := captions.remark_on(puzzle, step, move):
            remarks[captions.short_move_text(move)] = printable(remark)
    return {"destinations": destinations, "remarks": remarks}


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
    rf"(?<=\.) (?=(?:{'|'.join(board.COLOURS)})(?::|'s finish)|The game turned|No finish)"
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
        "data": _data_text(without_labels(cursor.comments)),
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
            _SUMMARY_TOPIC.split(comment) if comment.startswith(REVIEW_PREFIX) else [comment]
        )
    ]


def _data_text(comments: list[str]) -> str:
    pairs = (pair for comment in comments for pair in pairs_in(comment))
    return one_line(", ".join(f"{name} {value}".strip() for name, value in pairs))


def _script_json(value: Json) -> str:
    """Encode JSON so that no string in it can close a script element or open a comment."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
