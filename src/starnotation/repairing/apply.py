"""Applying the edits that the repair search finds to a record, and describing each of them.

Repairing typing errors in a record. A repair is accepted if the whole game then replays.
"""

import re
from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from starnotation.checking import seating
from starnotation.checking.check import check, verdict_of
from starnotation.checking.messages import swapped_rounds
from starnotation.checking.verdict import Verdict
from starnotation.editing.heading import NAME_IN_PROSE, move_to_tags, player_lines
from starnotation.editing.review_notes import is_reviewed, remove_review, remove_summary
from starnotation.editing.tidy import tidy, to_text
from starnotation.problems.problem import Span
from starnotation.problems.wording import counted, listed
from starnotation.record.game import Game, Tag
from starnotation.record.moves import WrittenMove
from starnotation.record.tags import OFF_BOARD, ending_mentioned_in, written_termination
from starnotation.repairing.search import (
    DUPLICATE_MOVE,
    MAX_EDITS,
    MISSING_MOVE,
    MISSING_ROUND,
    NO_MOVE,
    Edit,
    Goal,
    blank_round,
    fewest_edits,
    reordering_edit,
)
from starnotation.repairing.unreadable import ReadableGame
from starnotation.rules import board, results
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.results import Ending
from starnotation.spelling import write_tag_value

_MAX_RIVALS_NAMED = 4


@dataclass
class Change:
    """One correction. `slip` names the kind of error, and `rivals` are other edits that fit."""

    span: Span = field(repr=False)
    change: str
    slip: str
    rivals: list[str] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column


def endings_for(result: str) -> tuple[Ending, ...]:
    is_won = "1" in result.split("-")
    return ("resignation", "time", "forfeit") if is_won else ("agreement", "repetition")


def _goal(verdict: Verdict) -> Goal:
    """Return a test that the final position agrees with the stated result."""
    ending = verdict.game.tags.get("Termination", "")
    is_off_board = written_termination(ending) in OFF_BOARD

    def suspect_holes(final: Position) -> set[int] | None:
        outcome, rules = final.outcome, final.rules
        reached = results.result_for(rules, outcome.winner) if outcome else None
        is_met = not outcome if is_off_board else verdict.result in (results.UNFINISHED, reached)
        return None if is_met else set(board.HOLES)

    return suspect_holes


def _may_end_with_the_forfeit(verdict: Verdict) -> bool:
    """Whether the game was forfeited, and its last move is not the winner's."""
    game, start = verdict.game, verdict.line.start
    if written_termination(game.tags.get("Termination", "")) != "forfeit" or not game.moves:
        return False
    scores = verdict.result.split("-")
    place = (start.played + len(game.moves) - 1) % len(start.rules.seats)
    return scores[place : place + 1] == ["0"]


def _edits_from_round_numbers(start: Position, moves: list[WrittenMove]) -> list[Edit]:
    """Return a missing round where the numbers skip one, and a swap where two are exchanged."""
    seats = len(start.rules.seats)
    numbered = [
        (at, move.round) for at, move in enumerate(moves) if move.round and move.opens_round
    ]
    numbered.insert(0, (-seats - start.place, start.round - 1))
    steps = [
        (at, at - before, number - last) for (before, last), (at, number) in pairwise(numbered)
    ]
    edits: list[Edit] = []
    swapped_until = -1
    for (at, *step), (_, *following) in pairwise([*steps, (len(moves), seats, 1)]):
        if step != [seats, 2] or at <= swapped_until:
            continue
        if following == [seats, -1] and at + 2 * seats <= len(moves):
            edits.append(reordering_edit(swapped_rounds(at, seats)))
            swapped_until = at + 2 * seats
        elif following[1] > 0:  # a mistyped number goes up, and the next one comes down again
            edits += blank_round(at, seats)
    return edits


class Repairer:
    """Repairs its own copy of a game, and lists what it did in `changes`."""

    def __init__(self, game: Game, supply_tags: Callable[[Game], None]) -> None:
        self.changes: list[Change] = []
        self.has_removed_review = False
        self._readable = ReadableGame(game, supply_tags)
        self.game, self._as_typed = self._readable.game, self._readable.as_typed

    def add_termination(self, ending: Ending) -> None:
        game, others = self.game, endings_for(check(self.game).result)
        game.set_tag("Termination", ending)
        game.closing_comments.append("repair: Termination is a guess from the words at the end")
        change, rivals = f'[Termination "{ending}"] added', [str(e) for e in others if e != ending]
        self.changes.append(Change(game.result_span, change, "the words at the end say so", rivals))

    def repair_main_line(self, read: Verdict) -> bool:
        start, moves = read.line.start, self.game.moves
        if _may_end_with_the_forfeit(read):
            last = moves.pop()
            if not self.repair_line(start, moves, _goal(read), MAX_EDITS):
                return False
            self._restore_forfeit_move(last)
            return True
        is_won_wrongly = not read.line.fault and read.line.outcome
        return self.repair_line(start, moves, _goal(read), 1 if is_won_wrongly else MAX_EDITS)

    def _restore_forfeit_move(self, last: WrittenMove) -> None:
        """Put the last move back. If it is illegal, it caused the forfeit and goes in a comment."""
        game, final = self.game, check(self.game).final
        assert final
        typed = self._as_typed(last)
        if isinstance(judge(final, last.route), Move) and typed == str(last):
            last.round = None
            game.moves.append(last)
            return
        comments = game.moves[-1].comments if game.moves else game.comments
        comments.append(
            f"repair: {final.seat} forfeited with the illegal move {typed}{last.mark or ''}"
        )
        comments += last.comments + _variations_as_comments(last)
        self._record_change(
            last, f"{typed} moved into a comment", "the illegal move of a forfeit", []
        )

    def repair_line(
        self, start: Position, moves: list[WrittenMove], goal: Goal, max_errors: int
    ) -> bool:
        """Repair the moves in place, then their variations. Returns whether all were repaired."""
        known = _edits_from_round_numbers(start, moves)
        found = fewest_edits(start, [move.route for move in moves], goal, max_errors, known)
        if found is None:
            return False
        written, changed = list(moves), {edit.at for edit, _ in found if edit.replaces}
        for index, move in enumerate(written):
            if index not in changed and self._readable.is_stand_in(move):
                self._record_change(
                    move, f"{self._as_typed(move)} becomes {move}", "a mistyped move", []
                )
                move.comments.append(f"repair: typed as {self._as_typed(move)}")
        other_moves = [edit.at for edit, _ in found if _changes_the_move(edit, written)]
        if other_moves and moves is self.game.moves:
            self._remove_review(min(other_moves))
        rivals_of = [[self._describe(r, written, edit) for r in rivals] for edit, rivals in found]
        sources = dict(pair for edit, _ in found for pair in edit.moved)
        moves[:] = [written[sources.get(index, index)] for index in range(len(written))]
        for (edit, _), rivals in reversed([*zip(found, rivals_of, strict=True)]):
            self._apply(edit, rivals, moves, written)
        position = start
        for move in moves:
            for variation in move.variations:
                if not self.repair_line(position, variation.moves, lambda _: None, MAX_EDITS // 2):
                    return False
            played = judge(position, move.route)
            assert isinstance(played, Move)
            position, move.round = position.after(played), None
        return True

    def _remove_review(self, first: int) -> None:
        """Remove the review from move `first` on, because it judged other moves than these."""
        game = self.game
        if is_reviewed(game):
            if first < len(game.moves):
                self.has_removed_review = remove_review(game, game.moves, first)
            summaries = len(game.closing_comments)
            remove_summary(game, first)
            self.has_removed_review |= len(game.closing_comments) < summaries

    def _apply(
        self, edit: Edit, rivals: list[str], moves: list[WrittenMove], written: list[WrittenMove]
    ) -> None:
        near = written[min(edit.at, len(written) - 1)] if written else WrittenMove(())
        named = rivals[:_MAX_RIVALS_NAMED]
        named += [f"{len(rivals) - len(named)} more"] * (len(rivals) > len(named))
        caveat = f"; a guess, as {listed(named)} would fit too" if rivals else ""
        self._record_change(near, self._describe(edit, written), edit.kind, named)
        if edit.moved:
            for index, source in edit.moved:
                comment = f"repair: written in the place of {self._as_typed(written[index])}"
                written[source].comments.append(comment + caveat * (index == edit.at))
        elif edit.kind == NO_MOVE:
            notes = [f"repair: {self._as_typed(near)} was taken out{caveat}", *near.comments]
            moves[edit.at - 1].comments += notes + _variations_as_comments(near)
            del moves[edit.at]
        elif edit.kind in (MISSING_MOVE, MISSING_ROUND):
            comment = f"repair: this move was left out{caveat}"
            before = written[edit.at - 1] if edit.at else None
            if before and (sign := self._readable.separate_question_mark(before)):
                comment, before.mark = f"repair: typed as {sign}{caveat}", None
            moves.insert(edit.at, WrittenMove(edit.names, comments=[comment], span=near.span))
        elif edit.kind == DUPLICATE_MOVE:
            original = next(one for one in reversed(written[: edit.at]) if one.route == near.route)
            original.comments += [c for c in near.comments if c not in original.comments]
            original.comments.append(f"repair: {near} was typed twice{caveat}")
            original.variations += near.variations
            original.mark = original.mark or near.mark
            del moves[edit.at]
        else:
            near.comments.append(f"repair: typed as {self._as_typed(near)}{caveat}")
            near.route = edit.names

    def _record_change(self, move: WrittenMove, change: str, slip: str, rivals: list[str]) -> None:
        self.changes.append(Change(self._readable.span_as_typed(move.span), change, slip, rivals))

    def _describe(self, edit: Edit, written: list[WrittenMove], beside: Edit | None = None) -> str:
        """Describe an edit. With `beside`, word it briefly, as an alternative to that edit."""
        route = "-".join(edit.names) or "pass"
        if edit.moved:
            moved = [self._as_typed(written[index]) for index, _ in edit.moved]
            if len(moved) == 2:
                pair = listed(moved, "and")
                return f"exchanging {pair}" if beside else f"{pair} change places"
            order = " ".join(self._as_typed(written[source]) for _, source in edit.moved)
            return f"the order {order}" if beside else f"{' '.join(moved)} becomes {order}"
        if beside and beside[:2] == edit[:2] and not edit.removes:
            return route
        if edit.kind in (MISSING_MOVE, MISSING_ROUND):
            is_last = edit.at == len(written)
            return f"{route} put in {'at the end' if is_last else f'before {written[edit.at]}'}"
        typed = self._as_typed(written[edit.at])
        if beside:
            return f"{'nothing' if edit.removes else route} for {typed}"
        if edit.removes:
            return f"{'the second ' * (edit.kind == DUPLICATE_MOVE)}{typed} taken out"
        return f"{typed} becomes {route}"


def _variations_as_comments(move: WrittenMove) -> list[str]:
    """Keep the variations of a move that is taken out, since they have nothing left to replace."""
    return [
        " ".join(
            ["Instead:", *other.comments, *(w for m in other.moves for w in (str(m), *m.comments))]
        )
        for other in move.variations
    ]


def _changes_the_move(edit: Edit, written: list[WrittenMove]) -> bool:
    """Return false for an edit that only corrects landings or removes a duplicate move."""
    if edit.moved or edit.kind in (MISSING_MOVE, MISSING_ROUND):
        return True
    old, new = written[edit.at].route, edit.names
    return not edit.removes and old[:1] + old[-1:] != new[:1] + new[-1:]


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
