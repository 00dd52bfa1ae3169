"""A web page that replays games. Everything is computed here, so its script knows no rules.

The page gets the *board*, which is the shapes that all games share, and then each game. A game
has its start and its main *line*: the text of each move, and *notes* on those that have more to
show than a piece moving. From these the script makes a *frame* for each place that it can show. A
puzzle also has its *steps*, which are the points that a correct attempt can reach.
"""

import base64
import json
import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from pathlib import PurePath

from starnotation.checking.cursor import Cursor
from starnotation.checking.tags import tags_for
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import REVIEW_PREFIX, is_label
from starnotation.editing.tidy import result_reached, tidy
from starnotation.formats.json.writer import Json
from starnotation.notation.write import write
from starnotation.problems.wording import isolated, one_line, printable, shortened
from starnotation.record.arrows import COLOURS, drawings_in
from starnotation.record.move_data import pairs_in
from starnotation.reviewing.puzzles import Puzzle, Step
from starnotation.rules import board
from starnotation.rules.move import ROUTE_CACHE_SIZE, kind_of, move_of
from starnotation.rules.position import Position, round_label
from starnotation.rules.ruleset import Rules
from starnotation_viewer import captions, palette
from starnotation_viewer.pictures.drawing import (
    CENTRES,
    Shape,
    background,
    centres_for,
    element,
    hole_shape,
    over_pieces,
    piece_shapes,
    under_pieces,
)
from starnotation_viewer.review_data import Lesson, chance_text, lessons_of
from starnotation_viewer.scene import Scene, advantage_of, target_owners

_ORIGIN = (0.0, 0.0)
# Rules that a puzzle's conditions leave out. The board shows the seats and pieces, and `Passes`
# is only there to let the other seats pass.
_UNSTATED_RULES = ("Seats", "Pieces", "Passes")
# Games with no annotations are shorter than this. They stay plain, so thousands open at once.
_MAX_UNPACKED_BYTES = 10_000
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
    """Holes, pieces and marks are centred on (0, 0), for the page to place."""
    position, origins = Position.start(), [_ORIGIN]
    return {
        "centres": {seat: centres_for(seat) for seat in board.COLOURS},
        "names": board.NAMES,
        "colours": board.COLOURS,
        "backgrounds": {seat: _shapes(background(seat)) for seat in board.COLOURS},
        "hole": _shapes([hole_shape(_ORIGIN, None)]),
        "targets": {seat: _shapes([hole_shape(_ORIGIN, seat)]) for seat in board.COLOURS},
        "pieces": {seat: _shapes(piece_shapes(_ORIGIN, seat)) for seat in board.COLOURS},
        # A route's line, its start, a landing's disc and number, and its end.
        "route": [_shapes([one]) for one in under_pieces(Scene(position, (0, 0, 0)), origins)],
        "selected": _shapes(under_pieces(Scene(position, selected=0), origins)),
        "destination": _shapes(under_pieces(Scene(position, destinations=(0,)), origins)),
    }


def _shapes(shapes: Iterable[Shape]) -> str:
    """Write shapes as SVG. A palette colour is named, to follow the theme."""
    svg = "".join(map(element, shapes))
    for name, colour in palette.PICTURE.items():
        svg = svg.replace(colour, f"var(--{name})")
    return svg


def seating_json(rules: Rules) -> Json:
    """Return the seats and their targets, from which the script makes a `Board`."""
    seats = [
        {"colour": seat, "fill": palette.PIECE[seat], "letter": palette.PIECE_LETTER[seat]}
        for seat in rules.seats
    ]
    return {"seats": seats, "targets": target_owners(rules)}


def scene_json(scene: Scene) -> Json:
    """Return the view that the script's `Board.draw` takes."""
    placed = {name: getattr(scene, name) for name in ("route", "selected", "destinations")}
    return {"cells": scene.position.cell_text, **placed, **_marks(scene)}


def _marks(scene: Scene) -> Json:
    """Return the marks that come whole. `drawings` describes them to a screen reader."""
    drawings = [
        f"{COLOURS[colour]} arrow {'-'.join(board.NAMES[hole] for hole in route)}"
        for colour, route in scene.arrows
    ]
    drawings += [f"{COLOURS[colour]} ring {board.NAMES[hole]}" for colour, hole in scene.rings]
    return {
        "under": _shapes(under_pieces(Scene(scene.position, better=scene.better), CENTRES)),
        "over": _shapes(over_pieces(scene, CENTRES)),
        "drawings": ", ".join(drawings),
    }


def game_json(verdict: Verdict, puzzle: Puzzle | None) -> str:
    """Return a valid game's data. `puzzle` is what `puzzle_of` gives for it."""
    start, tags, advantage = verdict.line.start, verdict.game.tags, advantage_of(verdict)
    seats, record = start.rules.seats, write(tidy(verdict))
    # The browser replaces what a file's name may not hold.
    stem = _EXTENSION.sub("", PurePath(verdict.game.source.file).name, count=1)
    names = captions.players(verdict, 40), tags.get("Event")
    game = {
        **_opening(verdict),
        **seating_json(start.rules),
        "played": start.played,
        "bottom": start.seat if puzzle or len(seats) == 1 else "Blue",
        "players": [f"{seat}: {_name(tags.get(seat, ''))}".removesuffix(": ") for seat in seats],
        "title": _name(captions.title(verdict)),
        "names": ", ".join(_name(shortened(name, 90)) for name in names if name),
        "file": printable(stem).strip("<.->") or "game",
        "graph": {
            "title": advantage.title,
            "values": [value and round(100 * value) for value in advantage.values],
            "leaders": [*map(seats.index, advantage.leaders)],
        },
        "result": result_reached(verdict),
        "main": _line(Cursor(verdict)),
        "lessons": [*map(_lesson, lessons_of(verdict))],
        "puzzle": puzzle and _puzzle(puzzle) | {"digest": zlib.crc32(record.encode())},
        "record": record,
    }
    return _script_json(game)


def packed(game: str) -> str:
    """Deflate a game's data if it is long. Comments and marks shrink to about a quarter."""
    if len(game) <= _MAX_UNPACKED_BYTES:
        return game
    return _script_json({"packed": base64.b64encode(zlib.compress(game.encode())).decode()})


def _name(text: str) -> str:
    return isolated(one_line(text))


def _opening(verdict: Verdict) -> Json:
    cursor = Cursor(verdict)
    start = {"cells": cursor.position.cell_text, "clocks": captions.clocks_at(cursor)}
    return {
        "tags": [[name, _name(value)] for name, value in verdict.game.tags.items()],
        "start": start | _notes(cursor),
    }


@lru_cache(maxsize=ROUTE_CACHE_SIZE)
def _move_text(route: bytes) -> str:
    """Write a move as its caption has it. The script reads the route from this."""
    move = move_of("Blue", route)
    return f"{move}{captions.hop_count_text(move)}"


def _line(start: Cursor) -> Json:
    """`lead` opens a variation. A line's own comments and ending go with its first or last move."""
    line = start.line
    noted = {0, len(line.routes) - 1, *line.annotated()}
    return {
        "lead": _paragraphs(line.comments) if start.path else [],
        "moves": [*map(_move_text, line.routes)],
        "notes": [
            _notes(Cursor(start.verdict, start.path, index + 1)) if index in noted else {}
            for index in range(len(line.routes))
        ],
    }


def _notes(cursor: Cursor) -> Json:
    """Return what the page shows at a cursor, besides the move. Empty fields are left out."""
    comments, played = cursor.comments, cursor.last
    pairs = (pair for comment in comments for pair in pairs_in(comment) if not is_label(*pair))
    has_lead = cursor.path and cursor.made == 1
    notes: Json = {
        "comments": _paragraphs(comments[len(cursor.line.comments) :] if has_lead else comments),
        "data": one_line(", ".join(f"{name} {value}".strip() for name, value in pairs)),
        "chance": chance_text(cursor),
        "ending": cursor.is_at_end and captions.ending_text(cursor),
    }
    if played:
        notes["mark"], notes["clock"] = played.mark, captions.clock_after(played)
        notes["variations"] = [_line(cursor.into(n)) for n in range(len(played.variations))]
    if notes["ending"] or notes.get("mark") or drawings_in(comments):
        notes |= _marks(Scene.at(cursor))
    return {name: value for name, value in notes.items() if value}


def _paragraphs(comments: list[str]) -> list[str]:
    """A review's summary is several comments, of which only the first needs to say whose it is."""
    texts = [printable(captions.comment_text(one)) for one in captions.for_people(comments)]
    for index in reversed(range(1, len(texts))):
        if texts[index - 1].startswith(REVIEW_PREFIX):
            texts[index] = texts[index].removeprefix(f"{REVIEW_PREFIX} ")
    return texts


def _lesson(lesson: Lesson) -> Json:
    return {
        "number": lesson.cursor.made,
        "caption": "Red was played; green is better.",
        "comments": [printable(lesson.text)],
        **_marks(Scene.of_lesson(lesson.cursor)),
    }


def _puzzle(puzzle: Puzzle) -> Json:
    """Return the question, the answer and the steps, and the tags and start that hide the answer.

    A step's `accepted` maps each correct move, written as its two ends, to its whole text and the
    index of the next step in `steps`.
    """
    steps_json = [
        {
            "accepted": {
                captions.short_move_text(move): [f"{move.seat} {move}", following]
                for move, following in moves.items()
            },
            "replies": [f"{move.seat} {move}" for move in step.replies],
            "unjudged": sorted(map(captions.short_move_text, unjudged)),
            **({"isSolved": True} if step.is_solved else _choices(puzzle, step)),
        }
        for step, moves, unjudged in zip(*puzzle.listing, strict=True)
    ]
    return {
        **_opening(puzzle.unsolved),
        "question": one_line(puzzle.question),
        "conditions": _conditions(puzzle),
        "answer": captions.answer_text(puzzle),
        "otherAnswers": _other_answers(puzzle),
        "isFinish": puzzle.is_finish,
        "length": puzzle.length,
        "steps": steps_json,
    }


def _other_answers(puzzle: Puzzle) -> str:
    """Say what else is right, for whoever marks a printed sheet."""
    if puzzle.is_finish:
        return "Any other finish that is as short is right too."
    return " ".join(
        f"{round_label(step.position)} {move} is right too."
        for step, moves, _ in zip(*puzzle.listing, strict=True)
        for move in moves
        if move.ends != step.rest[0].ends
    )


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
    """Return where each piece can go, which one should, and what the record says about moves."""
    destinations: dict[int, list[int]] = {}
    remarks = {}
    for move in step.position.legal_moves():
        if move.numbers:
            destinations.setdefault(move.numbers[0], []).append(move.numbers[-1])
        remark = captions.remark_on(puzzle, step, move)
        if remark:
            remarks[captions.short_move_text(move)] = printable(remark)
    return {
        "destinations": destinations,
        "open": {start: _open_landings(step.position, start) for start in destinations},
        "piece": step.rest[0].numbers[:1],
        "remarks": remarks,
    }


def _open_landings(position: Position, start: int) -> list[int]:
    """Return the holes from which this piece's chain can go on, other than by hopping back."""
    chains = [route for route in position.routes_from(start).values() if kind_of(route) == "hop"]
    found = {hole for route in chains for hole in route[1:-1]}
    for end in {route[-1] for route in chains} - found:
        onward = position.after_route(bytes((start, end))).routes_from(end).values()
        if len({route[1] for route in onward if kind_of(route) == "hop"}) > 1:
            found.add(end)
    return sorted(found)
