"""A web page that replays games. Everything is computed here, so its script knows no rules.

The page gets the *board*, which is the shapes that all games share, and then each game. A game
has a *frame* for its start and for each move: what the page shows there. A puzzle also has its
*steps*, which are the points that a correct attempt can reach.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath

from starnotation.checking.cursor import Cursor, round_label
from starnotation.checking.tags import tags_for
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import REVIEW_PREFIX, without_labels
from starnotation.editing.tidy import result_reached, tidy
from starnotation.formats.json.writer import Json
from starnotation.notation.write import write
from starnotation.problems.wording import isolated, one_line, printable, shortened
from starnotation.record.arrows import COLOURS
from starnotation.record.move_data import pairs_in
from starnotation.reviewing.puzzles import Puzzle, Step, puzzle_of
from starnotation.rules import board
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation_viewer import captions, palette
from starnotation_viewer.pictures.drawing import (
    CENTRES,
    Shape,
    background,
    hole_shape,
    over_pieces,
    piece_shapes,
    under_pieces,
)
from starnotation_viewer.review_data import chance_text
from starnotation_viewer.scene import Scene, advantage_of, target_owners

_ORIGIN = (0.0, 0.0)
_PALETTE_NAMES = {colour: name for name, colour in palette.PICTURE.items()}
# Rules that a puzzle's conditions leave out. The board shows the seats and pieces, and `Passes`
# is only there to let the other seats pass.
_UNSTATED_RULES = ("Seats", "Pieces", "Passes")
# A review's summary is one comment, which is shown with a paragraph for each of these topics.
_SUMMARY_TOPIC = re.compile(
    rf"(?<=\.) (?=(?:{'|'.join(board.COLOURS)})(?::|'s finish)|The game turned|No finish)"
)
_EXTENSION = re.compile(r"(\.[a-z][a-z0-9]{0,6})?(\.gz)?$", re.IGNORECASE)


def page_template() -> tuple[str, str]:
    """Return the text before and after the games, which go between them, separated by commas.

    In `replay.html`, a comment that is the name of a file stands for that file.
    """

    def read(name: str) -> str:
        return files("starnotation_viewer.page").joinpath(name).read_text(encoding="utf-8")

    page = re.sub(r"/\*(\w+\.\w+)\*/", lambda found: read(found[1]), read("replay.html"))
    before, after = page.replace("/*BOARD*/", _script_json(_board())).split("/*GAMES*/")
    return before, after


def _script_json(value: Json) -> str:
    """Encode JSON so that no string in it can close a script element or open a comment."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _board() -> Json:
    """A hole, a piece and a selection are centred on (0, 0), for the page to place."""
    position, origins = Position.start(), [_ORIGIN]
    return {
        "centres": CENTRES,
        "names": board.NAMES,
        "background": _shapes(background("Blue")),
        "flippedBackground": _shapes(background("Coral")),
        "hole": _shapes([hole_shape(_ORIGIN, None)]),
        "targets": {seat: _shapes([hole_shape(_ORIGIN, seat)]) for seat in board.COLOURS},
        "pieces": {seat: _shapes(piece_shapes(_ORIGIN, seat)) for seat in board.COLOURS},
        "selected": _shapes(under_pieces(Scene(position, selected=0), origins)),
        "destination": _shapes(under_pieces(Scene(position, destinations=(0,)), origins)),
    }


def _shapes(shapes: Iterable[Shape]) -> list[list[object]]:
    """Give each shape's kind and fields. A palette colour is named, to follow the theme."""

    def themed(field: object) -> object:
        return _PALETTE_NAMES.get(field, field) if isinstance(field, str) else field

    return [[type(shape).__name__, *map(themed, shape)] for shape in shapes]


def _marks(scene: Scene) -> Json:
    """Return a scene's marks. `drawings` describes its arrows and rings to a screen reader."""
    drawings = [
        f"{COLOURS[colour]} arrow {'-'.join(board.NAMES[hole] for hole in route)}"
        for colour, route in scene.arrows
    ]
    drawings += [f"{COLOURS[colour]} ring {board.NAMES[hole]}" for colour, hole in scene.rings]
    return {
        "route": scene.route,
        "under": _shapes(under_pieces(scene, CENTRES)),
        "over": _shapes(over_pieces(scene, CENTRES)),
        "drawings": ", ".join(drawings),
    }


def game_json(verdict: Verdict) -> str:
    rules, tags = verdict.line.start.rules, verdict.game.tags
    advantage, puzzle = advantage_of(verdict), puzzle_of(verdict)
    # The browser replaces what a file's name may not hold.
    stem = _EXTENSION.sub("", PurePath(verdict.game.source.file).name, count=1)
    names = captions.players(verdict, 40), tags.get("Event")
    game = {
        **_opening(verdict),
        "title": _name(captions.title(verdict)),
        "names": ", ".join(_name(shortened(name, 90)) for name in names if name),
        "file": printable(stem).strip("<.->") or "game",
        "graph": {
            "title": advantage.title,
            "values": [value and round(value, 2) for value in advantage.values],
            "leaders": [*map(rules.seats.index, advantage.leaders)],
        },
        "result": result_reached(verdict),
        "seats": [
            {
                "colour": seat,
                "player": _name(tags.get(seat, "")),
                "fill": palette.PIECE[seat],
                "letter": palette.PIECE_LETTER[seat],
            }
            for seat in rules.seats
        ],
        "targets": target_owners(rules),
        "moves": _move_frames(Cursor(verdict)),
        "puzzle": puzzle and _puzzle(puzzle),
        "record": write(tidy(verdict)),
    }
    return _script_json(game)


def _name(text: str) -> str:
    return isolated(one_line(text))


def _opening(verdict: Verdict) -> Json:
    return {
        "tags": [[name, _name(value)] for name, value in verdict.game.tags.items()],
        "start": _frame(Cursor(verdict), cells=verdict.line.start.cell_text),
    }


def _move_frames(start: Cursor) -> list[Json]:
    """Return a frame for each move of the cursor's line, with those of its variations inside."""
    frames = []
    for made, played in enumerate(start.line.moves, 1):
        cursor = replace(start, made=made)
        variations = [
            {"moves": _move_frames(cursor.into(index)), "comments": _paragraphs(line.comments)}
            for index, line in enumerate(played.variations)
        ]
        frame = _frame(
            cursor,
            round=round_label(played.before),
            label=captions.move_label(played),
            mark=played.mark,
            hasComment=captions.has_comment(played),
            variations=variations,
        )
        frames.append(frame | {"mover": played.before.place})
    return frames


def _frame(cursor: Cursor, **more: object) -> Json:
    """Return what the page shows at one cursor. The script moves the piece along the route."""
    position, ending = cursor.position, captions.ending_text(cursor)
    places = range(len(position.rules.seats))
    pairs = (pair for comment in without_labels(cursor.comments) for pair in pairs_in(comment))
    frame = {
        **_marks(Scene.at(cursor)),
        "inTarget": [f"{position.in_target(n)}/{position.rules.pieces}" for n in places],
        "clocks": captions.clocks_at(cursor),
        "caption": captions.last_move_text(cursor),
        "ending": ending,
        "comments": _paragraphs(cursor.comments),
        "data": one_line(", ".join(f"{name} {value}".strip() for name, value in pairs)),
        "chance": chance_text(cursor),
        "branch": captions.variation_text(cursor),
        **more,
    }
    # Most fields of most frames are empty. The script fills them in, which keeps pages small.
    frame = {name: value for name, value in frame.items() if value}
    return frame | {"toMove": None if ending else position.place}


def _paragraphs(comments: list[str]) -> list[str]:
    paragraphs: list[str] = []
    for comment in captions.for_people(comments):
        text = printable(captions.comment_text(comment))
        paragraphs += _SUMMARY_TOPIC.split(text) if text.startswith(REVIEW_PREFIX) else [text]
    return paragraphs


def _puzzle(puzzle: Puzzle) -> Json:
    """Return the question, the answer and the steps, and the tags and start that hide the answer.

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
            "replies": [*map(index, step.replies)],
            **({"isSolved": True} if step.is_solved else _choices(puzzle, step)),
        }
        for step, moves in zip(steps, accepted, strict=True)
    ]
    return {
        **_opening(puzzle.unsolved),
        "question": one_line(puzzle.question),
        "conditions": _conditions(puzzle),
        "answer": captions.answer_text(puzzle),
        "isFinish": puzzle.is_finish,
        "length": puzzle.length,
        "steps": steps_json,
        "moves": [
            {"text": f"{move.seat} {move}", **_marks(Scene.of_move(puzzle.start, move))}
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
    rules = [f"{name} {value}" for name, value in tags.items() if name not in _UNSTATED_RULES]
    if rules:
        sentences.append(f"Rules: {', '.join(rules)}.")
    return " ".join(sentences)


def _choices(puzzle: Puzzle, step: Step) -> Json:
    """Return where each piece can go, and what the record says about other moves."""
    destinations: dict[int, list[int]] = {}
    remarks = {}
    for move in step.position.legal_moves():
        if move.numbers:
            destinations.setdefault(move.numbers[0], []).append(move.numbers[-1])
        remark = captions.remark_on(puzzle, step, move)
        if remark:
            remarks[captions.short_move_text(move)] = printable(remark)
    return {"destinations": destinations, "remarks": remarks}
