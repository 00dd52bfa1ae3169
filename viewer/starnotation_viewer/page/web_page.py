"""A web page that replays games. Every frame is computed here, so its script knows no rules."""

from importlib.resources import files
from pathlib import PurePath

from starnotation.checking.cursor import Cursor, Path
from starnotation.checking.move_numbers import round_label
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import result_reached, tidy
from starnotation.formats.json.writer import Json, json_line
from starnotation.notation.write import write
from starnotation.problems.printable import one_line, printable
from starnotation.rules import board
from starnotation_viewer import captions, palette
from starnotation_viewer.advantage import advantage_of
from starnotation_viewer.pictures import drawing
from starnotation_viewer.review_data import better_move, chance_text
from starnotation_viewer.scene import squatters, target_owners


def page_template() -> tuple[str, str]:
    """Return the text before and after the games, which go between them, separated by commas."""
    page, style, script = (
        files("starnotation_viewer").joinpath(f"page/replay.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    geometry = {
        "holes": [[round(x, 1), round(y, 1)] for x, y in drawing.CENTRES],
        "names": board.NAMES,
        "star": " ".join(f"{x:.1f},{y:.1f}" for x, y in drawing.STAR),
    }
    for mark, text in (("STYLE", style), ("SCRIPT", script), ("BOARD", _script_json(geometry))):
        page = page.replace(f"/*{mark}*/", text)
    before, _, after = page.partition("/*GAMES*/")
    return before, after


def game_json(verdict: Verdict) -> str:
    start, tags = Cursor(verdict), verdict.game.tags
    seats = start.position.rules.seats
    advantage = advantage_of(verdict)
    game = {
        "title": one_line(captions.title(verdict)),
        "players": one_line(captions.players(verdict, 40)),
        "file": PurePath(verdict.game.source.file).name.partition(".")[0],
        "graph": {
            "title": advantage.title,
            "values": [round(value, 2) for value in advantage.values],
            "leaders": [seats.index(seat) for seat in advantage.leaders],
        },
        "tags": [[name, one_line(value)] for name, value in tags.items()],
        "result": result_reached(verdict),
        "seats": [
            {
                "colour": seat,
                "player": one_line(tags.get(seat, "")),
                "fill": palette.PIECE[seat],
                "letter": palette.PIECE_LETTER[seat],
            }
            for seat in seats
        ],
        "targets": {
            hole: seats.index(seat) for hole, seat in target_owners(start.position.rules).items()
        },
        "start": _frame(start),
        "moves": _line_frames(verdict, ()),
        "record": write(tidy(verdict)),
    }
    return _script_json(game)


def _line_frames(verdict: Verdict, path: Path) -> list[Json]:
    frames = []
    for index, played in enumerate(Cursor(verdict, path).line.moves):
        others = range(len(played.variations))
        frames.append(
            _frame(Cursor(verdict, path, index + 1))
            | {
                "round": round_label(played.before),
                "label": captions.short_move_text(played.move) + (played.mark or ""),
                "mark": played.mark,
                "hasComment": captions.has_comment(played),
                "better": better.numbers if (better := better_move(played)) else (),
                "mover": played.before.place,
                "route": played.move.numbers,
                "hopped": played.move.over_numbers,
                "variations": [
                    {
                        "moves": _line_frames(verdict, (*path, (index, other))),
                        "comments": _comments(played.variations[other].comments),
                    }
                    for other in others
                ],
            }
        )
    return frames


def _frame(cursor: Cursor) -> Json:
    """Return what the page shows at one cursor."""
    position = cursor.position
    places, ending = range(len(position.rules.seats)), captions.ending_text(cursor)
    return {
        "cells": position.cell_text,
        "toMove": None if ending else position.place,
        "inTarget": [f"{position.in_target(n)}/{position.rules.pieces}" for n in places],
        "caption": captions.last_move_text(cursor),
        "ending": ending,
        "comments": _comments(captions.comments_at(cursor)),
        "chance": chance_text(cursor),
        "branch": captions.variation_text(cursor),
        "squatters": squatters(position),
    }


def _comments(comments: list[str]) -> list[str]:
    return [printable(captions.comment_text(comment)) for comment in comments]


def _script_json(value: Json) -> str:
    """Encode JSON so that no string in it can close a script element or open a comment."""
    return json_line(value).replace("<", "\\u003c")
