"""Read, check, edit, study and write star-halma (Chinese checkers) records in Star Notation.

The names in `__all__`, with the members that docs/api.md lists, are the public API.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from starnotation.archive.batch import check_files
from starnotation.checking.check import check
from starnotation.checking.replay import PlayedLine, PlayedMove
from starnotation.checking.verdict import Findings, Verdict
from starnotation.editing.compose import new_game
from starnotation.editing.tidy import to_text
from starnotation.files.read import parse_games, read_games
from starnotation.problems.problem import Code, Problem
from starnotation.record.game import Game
from starnotation.record.moves import Mark
from starnotation.rules.board import COORDINATES as HOLE_COORDINATES
from starnotation.rules.board import HOLE_NUMBERS, Seat
from starnotation.rules.board import NAMES as HOLES
from starnotation.rules.legality import IllegalMoveError
from starnotation.rules.move import Move
from starnotation.rules.position import Position, play
from starnotation.rules.results import Ending, Outcome
from starnotation.rules.ruleset import Rules
from starnotation.version import __version__ as __version__

if TYPE_CHECKING:
    from starnotation.archive.explore import BookMove, Exploration, explore
    from starnotation.archive.find import find
    from starnotation.archive.puzzles import puzzles
    from starnotation.archive.statistics import Statistics, stats
    from starnotation.editing.merge import merge
    from starnotation.editing.nodes import Node, edit
    from starnotation.editing.stripping import strip
    from starnotation.engine.hints import Hint, analyse
    from starnotation.files.write import write_games
    from starnotation.formats.arrays import Arrays, EncodedPosition, encode, to_arrays
    from starnotation.formats.json.writer import to_json
    from starnotation.matches.run import Match, match
    from starnotation.ratings.standings import Standing
    from starnotation.repairing.apply import Change, Repair, repair
    from starnotation.reviewing.notes import review
    from starnotation.reviewing.review import Review, appraise
else:
    # These are imported on first use, so a program that only checks games starts quickly.
    _LAZY_EXPORTS = {
        "archive.statistics": ("stats", "Statistics"),
        "archive.explore": ("BookMove", "Exploration", "explore"),
        "archive.find": ("find",),
        "archive.puzzles": ("puzzles",),
        "editing.merge": ("merge",),
        "editing.nodes": ("Node", "edit"),
        "editing.stripping": ("strip",),
        "engine.hints": ("Hint", "analyse"),
        "files.write": ("write_games",),
        "formats.arrays": ("Arrays", "EncodedPosition", "encode", "to_arrays"),
        "formats.json.writer": ("to_json",),
        "matches.run": ("Match", "match"),
        "ratings.standings": ("Standing",),
        "repairing.apply": ("Change", "Repair", "repair"),
        "reviewing.notes": ("review",),
        "reviewing.review": ("Review", "appraise"),
    }

    def __getattr__(name: str) -> object:
        for module, names in _LAZY_EXPORTS.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__all__ = [
    "HOLES",
    "HOLE_COORDINATES",
    "HOLE_NUMBERS",
    "Arrays",
    "BookMove",
    "Change",
    "Code",
    "EncodedPosition",
    "Ending",
    "Exploration",
    "Findings",
    "Game",
    "Hint",
    "IllegalMoveError",
    "Mark",
    "Match",
    "Move",
    "Node",
    "Outcome",
    "PlayedLine",
    "PlayedMove",
    "Position",
    "Problem",
    "Repair",
    "Review",
    "Rules",
    "Seat",
    "Standing",
    "Statistics",
    "Verdict",
    "analyse",
    "appraise",
    "check",
    "check_files",
    "edit",
    "encode",
    "explore",
    "find",
    "match",
    "merge",
    "new_game",
    "parse_games",
    "play",
    "puzzles",
    "read_games",
    "repair",
    "review",
    "stats",
    "strip",
    "to_arrays",
    "to_json",
    "to_text",
    "write_games",
]
