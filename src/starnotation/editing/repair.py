"""Repairing typing errors in a record. A repair is accepted if the whole game then replays."""

import re
from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import dataclass, field
from functools import partial

from starnotation.checking import seating
from starnotation.checking.check import check, verdict_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.heading import NAME_IN_PROSE, move_to_tags, player_lines
from starnotation.editing.repair_search import MAX_EDITS
from starnotation.editing.repairer import Change, Repairer, endings_for
from starnotation.editing.tidy import tidy, to_text
from starnotation.notation.escapes import write_tag_value
from starnotation.problems.wording import counted
from starnotation.record.game import Game, Tag
from starnotation.record.tag_names import ending_mentioned_in
from starnotation.rules import board, results
from starnotation.rules.outcome import Ending

_MIN_MOVES_GAINED_BY_SEATING = 8
_LOSES = "(?:has )?(?:resign|g[ai]ves? up|conced|los[et]|forfeit)"


@dataclass(repr=False)
class Repair:
    """The outcome of a repair, which `remark` explains.

    `game` is the repaired game if `valid` is true, and otherwise equals the original.
    """

    game: Game
    valid: bool
    changes: list[Change] = field(default_factory=list)
    remark: str = ""

    def to_json(self) -> dict[str, object]:
        """Return the object that `starnote repair --format json` prints."""
        keys, source = ("line", "column", "change", "slip", "rivals"), self.game.source
        return {
            "file": source.file,
            "game": source.number,
            "valid": self.valid,
            "changes": [{key: getattr(one, key) for key in keys} for one in self.changes],
            "remark": self.remark,
            "text": to_text(self.game) if self.valid else None,
        }

    def __repr__(self) -> str:
        return f"<Repair: {counted(len(self.changes), 'change') if self.valid else 'not mended'}>"


def repair(game: Game | Verdict) -> Repair:
    """Correct the typing errors in a game. The `Repair` always holds a new game object."""
    verdict = verdict_of(game)
    outcome = repair_with_tags(verdict, partial(_keep_tags, verdict.game))
    if outcome.game is verdict.game:
        outcome.game = deepcopy(verdict.game)
    return outcome


def _keep_tags(original: Game, read_again: Game) -> None:
    """Copy the tags, because those that a caller supplied or set are not in the source text."""
    read_again.tag_list = deepcopy(original.tag_list)


def repair_with_tags(verdict: Verdict, supply_tags: Callable[[Game], None]) -> Repair:
    """Like `repair`, but an unchanged game is not copied, so the caller must not edit it."""
    lines = player_lines(verdict)
    if not verdict.valid:
        outcome = _repair_moves(verdict, supply_tags)
    elif lines:
        outcome = Repair(tidy(verdict), True, [], "its moves need no mending")
    else:
        return Repair(verdict.game, True)
    if outcome.valid:
        move_to_tags(outcome.game, lines)
        outcome.changes[:0] = [
            Change(line.span, f"{line.text} becomes {_tags_text(line.players)}", NAME_IN_PROSE)
            for line in lines
        ]
    return outcome


def _repair_moves(verdict: Verdict, supply_tags: Callable[[Game], None]) -> Repair:
    if advice := _seating_advice(verdict):
        return Repair(verdict.game, False, [], advice)
    attempt = partial(_repaired, verdict, supply_tags)
    if not (ending := _ending_in_comments(verdict)):
        return attempt(None)
    if len((with_ending := attempt(ending)).changes) == 1:
        return with_ending
    # The comment may be about something else, so also try to reach the result on the board.
    return min(with_ending, attempt(None), key=lambda one: (not one.valid, len(one.changes)))


def _repaired(
    verdict: Verdict, supply_tags: Callable[[Game], None], ending: Ending | None
) -> Repair:
    failed = partial(Repair, verdict.game, False, [])
    repairer = Repairer(verdict.game, supply_tags)
    game = repairer.game
    if ending:
        repairer.add_termination(ending)
    read = check(game)
    unrepairable = (p for p in read.problems if p.severity == "error" and not p.position)
    if (error := next(unrepairable, None)) and not (
        game.whole and error.code == "wrong-termination"
    ):
        return failed(f"{error.code} is no slip in a move, and must be put right by hand")
    tag = _missing_rule_tag(read)
    if repairer.repair_main_line(read):
        repaired = check(game)
        if tag and len(repairer.changes) > 1:
            return failed(f"no move needs mending if the game has the tag {tag}")
        if repaired.valid:
            repairer.changes.sort(key=lambda change: change.span)
            other = f"; but with the tag {tag} it needs no mending" if tag else ""
            if repairer.has_removed_review:
                other += "; the review is taken off from the first changed move on"
            return Repair(tidy(repaired), True, repairer.changes, _evidence(repaired) + other)
    if tag:
        return failed(f"no move needs mending if the game has the tag {tag}")
    reason = f"a bounded search found no set of up to {MAX_EDITS} slips that makes the game replay"
    return failed(reason)


def _ending_in_comments(verdict: Verdict) -> Ending | None:
    """Infer a missing `Termination` from the last comments of a game that has a result."""
    game = verdict.game
    if verdict.result == results.UNFINISHED or game.tag("Termination") or verdict.line.outcome:
        return None
    words = [*(game.moves[-1].comments if game.moves else ()), *game.closing_comments]
    ending = ending_mentioned_in(text := " ".join(words))
    # "1-0 Blue resigned" has an error in the result or in the name, and we cannot tell which.
    scores = zip(verdict.line.start.rules.seats, verdict.result.split("-"), strict=False)
    winners = (
        name for seat, score in scores if score == "1" for name in (seat, game.tags.get(seat))
    )
    if any(name and re.search(rf"(?i)\b{re.escape(name)} {_LOSES}", text) for name in winners):
        return None
    return ending if ending in endings_for(verdict.result) else None


def _evidence(repaired: Verdict) -> str:
    if repaired.final and repaired.final.outcome:
        return f"the game now replays to its result: {repaired}"
    moves = counted(len(repaired.moves), "move")
    return f"its {moves} now replay, but with no end on the board to confirm them: check each mend"


def _missing_rule_tag(verdict: Verdict) -> str | None:
    tags = dict(verdict.first_error.other_rules) if verdict.first_error else {}
    return _tags_text(tags) if tags and _with_tags(verdict.game, tags).valid else None


def _seating_advice(verdict: Verdict) -> str | None:
    """Suggest a missing `Seats` or `Pieces` tag if it makes all or many more moves legal."""
    game, start = verdict.game, verdict.start
    if not start or not verdict.line.fault or game.tag("Setup"):
        return None
    routes = [move.holes for move in game.moves[: seating.MAX_OPENING_MOVES] if move.holes]
    head = [None if board.OFF_BOARD in route else route for route in routes]
    tried = []
    for pieces in [start.rules.pieces] if game.tag("Pieces") else [10, 15]:
        for seats in [start.rules.seats] if game.tag("Seats") else seating.candidates(head, pieces):
            tags = {"Seats": " ".join(seats)} if seats != start.rules.seats else {}
            tags |= {"Pieces": str(pieces)} if pieces != start.rules.pieces else {}
            if tags:
                other = _with_tags(game, tags)
                tried.append((other.valid, len(other.line.routes), -len(tags), _tags_text(tags)))
    is_valid, moves, _, written = max(tried, default=(False, 0, 0, ""))
    gain = moves - len(verdict.line.routes)
    if is_valid and gain > 1:
        return f"no move needs mending if the game has the tag {written}"
    further = f"{counted(moves, 'move')} replay if the game has the tag {written}"
    return f"{further}; add it, and try again" if gain >= _MIN_MOVES_GAINED_BY_SEATING else None


def _with_tags(game: Game, tags: dict[str, str]) -> Verdict:
    other = copy(game)
    other.tag_list = [tag for tag in game.tag_list if tag.name not in tags]
    other.tag_list += [Tag(*pair) for pair in tags.items()]
    return check(other)


def _tags_text(tags: dict[str, str]) -> str:
    return " ".join(f'[{name} "{write_tag_value(value)}"]' for name, value in tags.items())
