"""Repair the typing errors in a record: apply the edits that the search finds, and describe them.

A *slip* is one error of the typist, and a *change* corrects it. A *rival* is another change that
would fit as well. A repair is accepted only if the whole game then replays, and it keeps all that
the author wrote: whatever is taken out of the moves goes into a comment.
"""

import re
from bisect import bisect
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise

from starnotation.checking import seating
from starnotation.checking.check import check, verdict_of
from starnotation.checking.messages import swapped_rounds
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import remove_notes, remove_summary, take_note
from starnotation.editing.tidy import tidy, to_text
from starnotation.notation.write import movetext
from starnotation.problems.problem import Span
from starnotation.problems.wording import counted, listed
from starnotation.record.game import Game, Tag
from starnotation.record.move_data import escape_data
from starnotation.record.moves import WrittenMove, all_moves
from starnotation.record.tags import OFF_BOARD, ending_mentioned_in, written_termination
from starnotation.repairing.search import (
    DUPLICATE_MOVE,
    MAX_EDITS,
    NO_MOVE,
    Edit,
    Goal,
    Line,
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
from starnotation.spelling import fold, holes_in, write_tag_value

_MAX_RIVALS_NAMED = 4
_MIN_MOVES_GAINED_BY_SEATING = 8
_NOTHING_FOUND = (
    f"a bounded search found no set of up to {MAX_EDITS} slips that makes the game replay"
)
_LOSES = "(?:has )?(?:resign|g[ai]ves? up|conced|los[et]|forfeit)"

# A stray word may stand for an illegible move. This has its place, by the index of the next move.
Signs = dict[int, tuple[int, int]]


@dataclass
class Change:
    """One correction. `slip` names the kind of error, and `rivals` are other edits that fit."""

    line: int
    column: int
    change: str
    slip: str
    rivals: list[str] = field(default_factory=list)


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
        return {
            "file": self.game.source.file,
            "game": self.game.source.number,
            "valid": self.valid,
            "changes": [*map(asdict, self.changes)],
            "remark": self.remark,
            "text": to_text(self.game) if self.valid else None,
        }

    def __repr__(self) -> str:
        return f"<Repair: {counted(len(self.changes), 'change') if self.valid else 'not mended'}>"


class _NotMended(Exception):
    """The message says why."""


def repair(game: Game | Verdict) -> Repair:
    """Correct the typing errors in a game. The `Repair` always holds a new game object."""
    verdict = verdict_of(game)
    if verdict.valid:
        return Repair(verdict.game.copy(), True)
    readable = ReadableGame(verdict.game)
    ending = _ending_in_comments(check(readable.game))
    outcomes = []
    # The comment may be about something else, so also try to reach the result on the board.
    for guess in [ending, None] if ending else [None]:
        repairer = _Repairer(readable)
        try:
            outcomes.append(repairer.run(guess))
        except _NotMended as reason:
            outcomes.append(Repair(verdict.game.copy(), False, [], str(reason)))
        if outcomes[-1].valid and not repairer.edits:
            break
    return min(outcomes, key=lambda one: (not one.valid, len(one.changes)))


class _Repairer:
    """Repairs its own copy of a game. `edits` counts those that the search has found."""

    def __init__(self, readable: ReadableGame) -> None:
        self._readable, self._as_typed = readable, readable.as_typed
        self._game = readable.game.copy()
        self._changes: list[Change] = []
        self._strays = readable.replacements.copy()
        for move in all_moves(self._game.moves):
            self._strays.pop(move.span[:2], None)
        self._has_removed_review = False
        self.edits = 0

    def run(self, ending: Ending | None) -> Repair:
        if ending:
            self._add_termination(ending)
        if self._strays and not self._game.moves:
            raise _NotMended("it has no move that can be read")
        read = check(self._game)
        _require_right_seating(read)
        error = next((p for p in read.problems if p.severity == "error" and not p.position), None)
        if error and error.code != "wrong-termination":
            raise _NotMended(f"{error.code} is no slip in a move, and must be put right by hand")
        tag = _missing_rule_tag(read)
        is_mended = self._repair_main_line(read)
        repaired = check(self._game)
        is_mended = is_mended and repaired.valid
        if tag and (self.edits > 1 or not is_mended):
            raise _NotMended(f"no move needs mending if the game has the tag {tag}")
        if not is_mended:
            raise _NotMended(_NOTHING_FOUND)
        for place, stray in self._strays.items():
            change = f"{stray.typed} becomes {'a comment' if stray.comment else stray.text}"
            slip = "text that is no move" if stray.comment else "a typo"
            self._record(Span(*place), change, slip)
        self._changes.sort(key=lambda change: (change.line, change.column))
        remark = _evidence(repaired)
        if tag:
            remark += f"; but with the tag {tag} it needs no mending"
        if self._has_removed_review:
            remark += "; the review is taken off from the first changed move on"
        return Repair(tidy(repaired), True, self._changes, remark)

    def _record(self, span: Span, change: str, slip: str, *rivals: str) -> None:
        column = self._readable.column_as_typed(span)
        self._changes.append(Change(span.line, column, change, slip, [*rivals]))

    def _add_termination(self, ending: Ending) -> None:
        game = self._game
        others = [other for other in _endings_for(check(game).result) if other != ending]
        game.set_tag("Termination", ending)
        game.closing_comments.append("repair: Termination is a guess from the words at the end")
        change = f'[Termination "{ending}"] added'
        self._record(game.result_span, change, "the words at the end say so", *others)

    def _repair_main_line(self, read: Verdict) -> bool:
        game, start = self._game, read.line.start
        termination = written_termination(game.tags.get("Termination", ""))

        def fits_result(final: Position) -> bool:
            if termination in OFF_BOARD:
                return not final.outcome
            reached = final.outcome and results.result_for(final.rules, final.outcome.winner)
            return read.result in (results.UNFINISHED, reached)

        last_seat = (start.played + len(game.moves) - 1) % len(start.rules.seats)
        loser_moved_last = read.result.split("-")[last_seat : last_seat + 1] == ["0"]
        last = None
        if termination == "forfeit" and game.moves and loser_moved_last:
            last = game.moves.pop()
        is_won_wrongly = not last and not read.line.fault and read.line.outcome
        max_errors = 1 if is_won_wrongly else MAX_EDITS
        is_mended = self._repair_line(start, game.moves, fits_result, max_errors)
        if is_mended and last:
            self._end_with(last)
        return is_mended

    def _end_with(self, last: WrittenMove) -> None:
        """Put a forfeit's last move back. If it is illegal, it was the cause and is a comment."""
        game, final = self._game, check(self._game).final
        assert final
        typed = self._as_typed(last)
        if isinstance(judge(final, last.route), Move) and holes_in(fold(typed)) == last.route:
            game.moves.append(last)
            self._record_stand_in(last)
            return
        comments = game.moves[-1].comments if game.moves else game.comments
        comments += self._taken_out(last, f"{final.seat} forfeited with the illegal move {{}}")
        self._record(last.span, f"{typed} moved into a comment", "the illegal move of a forfeit")

    def _repair_line(
        self, start: Position, moves: list[WrittenMove], goal: Goal, max_errors: int
    ) -> bool:
        """Repair the moves in place, then their variations. Returns whether all were repaired."""
        written = moves.copy()
        routes = [move.route for move in moves]
        other_readings = [*map(self._readable.other_reading, moves)]
        signs = self._signs_among(moves)
        line = Line(start, routes, other_readings, signs.keys(), goal)
        found = fewest_edits(line, max_errors, _edits_from_round_numbers(start, moves))
        if found is None:
            return False
        self.edits += len(found)
        # A review judged other moves than these.
        changed = [edit.at for edit in found if _changes_the_move(edit, routes)]
        if changed and moves is self._game.moves:
            self._has_removed_review |= remove_notes(moves, min(changed))
            self._has_removed_review |= remove_summary(self._game, min(changed))
        replaced = {edit.at for edit in found if edit.replaces}
        for index, move in enumerate(written):
            if index not in replaced:
                self._record_stand_in(move)
        caveats = [self._record_edit(edit, rivals, written) for edit, rivals in found.items()]
        for edit in found:
            for index, source in edit.moved:
                moves[index] = written[source]
        for edit, caveat in reversed([*zip(found, caveats, strict=True)]):
            self._apply(edit, caveat, moves, written, signs)
        position = start
        for move in moves:
            for variation in move.variations:
                if not self._repair_line(position, variation.moves, lambda _: True, MAX_EDITS // 2):
                    return False
            played = judge(position, move.route)
            assert isinstance(played, Move)
            position = position.after(played)
        return True

    def _record_stand_in(self, move: WrittenMove) -> None:
        """List a stand-in that fits as it is. Only other names than those typed get a comment."""
        if self._readable.stand_in(move):
            typed = self._as_typed(move)
            self._record(move.span, f"{typed} becomes {move}", "a mistyped move")
            if holes_in(fold(typed)) != move.route:
                move.comments.append(f"repair: typed as {typed}")

    def _record_edit(self, edit: Edit, rivals: list[Edit], written: list[WrittenMove]) -> str:
        """List an edit. Returns what its comment must say of its rivals."""
        named = [self._describe(rival, written, edit) for rival in rivals[:_MAX_RIVALS_NAMED]]
        if len(rivals) > len(named):
            named.append(f"{len(rivals) - len(named)} more")
        span = written[min(edit.at, len(written) - 1)].span if written else self._game.result_span
        self._record(span, self._describe(edit, written), edit.kind, *named)
        return f"; a guess, as {listed(named)} would fit too" if named else ""

    def _apply(
        self,
        edit: Edit,
        caveat: str,
        moves: list[WrittenMove],
        written: list[WrittenMove],
        signs: Signs,
    ) -> None:
        at = edit.at
        if edit.moved:
            for index, source in edit.moved:
                place = self._as_typed(written[index])
                written[source].comments.append(f"repair: written in the place of {place}{caveat}")
                caveat = ""
        elif edit.inserts:
            sign = self._take_sign(written[at - 1] if at else None, signs.pop(at, None))
            comment = f"typed as {sign}" if sign else "this move was left out"
            moves.insert(at, WrittenMove(edit.names, comments=[f"repair: {comment}{caveat}"]))
        elif edit.kind == NO_MOVE:
            taken = moves.pop(at)
            moves[at - 1].comments += self._taken_out(taken, f"{{}} was taken out{caveat}")
        elif edit.kind == DUPLICATE_MOVE:
            second = moves.pop(at)
            first = next(one for one in reversed(written[:at]) if one.route == second.route)
            take_note(second)
            first.comments += second.comments
            first.comments.append(f"repair: {second}{second.mark or ''} was typed twice{caveat}")
            first.variations += second.variations
            first.mark = first.mark or second.mark
        else:
            written[at].comments.append(f"repair: typed as {self._as_typed(written[at])}{caveat}")
            written[at].route = edit.names

    def _signs_among(self, moves: list[WrittenMove]) -> Signs:
        starts = [move.span[:2] for move in moves]
        words = (place for place, stray in self._strays.items() if " " not in stray.typed)
        return {bisect(starts, place): place for place in words}

    def _take_sign(self, before: WrittenMove | None, place: tuple[int, int] | None) -> str | None:
        """Remove and return the `?` or the stray word that stands where a move is missing."""
        if before and self._readable.has_separate_question_mark(before):
            sign, before.mark = before.mark, None
            return sign
        comments = before.comments if before else self._game.comments
        if place and self._strays[place].comment in comments:
            comments.remove(self._strays[place].comment)
            return self._strays.pop(place).typed
        return None

    def _taken_out(self, move: WrittenMove, reason: str) -> list[str]:
        """The comments that keep a move which is taken out. `reason` has `{}` for the move."""
        for one in [*all_moves([move])]:
            take_note(one)
        typed = self._as_typed(move) + (move.mark or "")
        others = [["Instead:", *one.comments, movetext(one.moves)] for one in move.variations]
        lines = [escape_data(" ".join(words)) for words in others]
        return [f"repair: {reason.replace('{}', typed, 1)}", *move.comments, *lines]

    def _describe(self, edit: Edit, written: list[WrittenMove], beside: Edit | None = None) -> str:
        """Describe an edit. With `beside`, word it briefly, as a rival of that edit."""
        route = "-".join(edit.names) or "pass"
        if edit.moved:
            moved = [self._as_typed(written[index]) for index, _ in edit.moved]
            if len(moved) == 2:
                pair = listed(moved, "and")
                return f"exchanging {pair}" if beside else f"{pair} change places"
            order = " ".join(self._as_typed(written[source]) for _, source in edit.moved)
            return f"the order {order}" if beside else f"{' '.join(moved)} becomes {order}"
        if beside and beside.place == edit.place and not edit.removes:
            return route
        if edit.inserts:
            where = f"before {written[edit.at]}" if edit.at < len(written) else "at the end"
            return f"{route} put in {where}"
        typed = self._as_typed(written[edit.at])
        if beside:
            return f"{'nothing' if edit.removes else route} for {typed}"
        if edit.kind == DUPLICATE_MOVE:
            return f"the second {typed} taken out"
        return f"{typed} taken out" if edit.removes else f"{typed} becomes {route}"


def _changes_the_move(edit: Edit, routes: list[tuple[str, ...]]) -> bool:
    """Return false for an edit that only corrects landings or removes what was no move."""
    if not edit.replaces:
        return True
    old, new = routes[edit.at], edit.names
    return not edit.removes and old[:1] + old[-1:] != new[:1] + new[-1:]


def _edits_from_round_numbers(start: Position, moves: list[WrittenMove]) -> list[Edit]:
    """Return a missing round where the numbers skip one, and a swap where two are exchanged."""
    seats = len(start.rules.seats)
    numbered = [(at, one.round) for at, one in enumerate(moves) if one.round and one.opens_round]
    numbered.insert(0, (-seats - start.place, start.round - 1))
    # For each number: its move's index, and the moves and the rounds since the number before.
    steps = [(at, at - old, number - last) for (old, last), (at, number) in pairwise(numbered)]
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


# The ending, and tags that may be missing


def _endings_for(result: str) -> tuple[Ending, ...]:
    is_won = "1" in result.split("-")
    return ("resignation", "time", "forfeit") if is_won else ("agreement", "repetition")


def _ending_in_comments(verdict: Verdict) -> Ending | None:
    """Infer a missing `Termination` from the last comments of a game that has a result."""
    game = verdict.game
    if verdict.result == results.UNFINISHED or game.tag("Termination") or verdict.line.outcome:
        return None
    last_comments = game.moves[-1].comments if game.moves else []
    text = " ".join(last_comments + game.closing_comments)
    winner = results.winner_of(verdict.line.start.rules, verdict.result) or ""
    # "1-0 Blue resigned" has an error in the result or in the name, and we cannot tell which.
    for name in filter(None, [winner, game.tags.get(winner)]):
        if re.search(rf"(?i)\b{re.escape(name)} {_LOSES}", text):
            return None
    ending = ending_mentioned_in(text)
    return ending if ending in _endings_for(verdict.result) else None


def _evidence(repaired: Verdict) -> str:
    if repaired.line.outcome:
        return f"the game now replays to its result: {repaired}"
    return "the game now replays, but no end on the board confirms that: check each mend"


def _missing_rule_tag(verdict: Verdict) -> str | None:
    tags = dict(verdict.first_error.other_rules) if verdict.first_error else {}
    return _tags_text(tags) if tags and _with_tags(verdict.game, tags).valid else None


def _require_right_seating(verdict: Verdict) -> None:
    """Stop if a missing `Seats` or `Pieces` tag makes all or many more moves legal."""
    game, rules = verdict.game, verdict.line.start.rules
    if not verdict.line.fault or game.tag("Setup"):
        return
    routes = [move.holes for move in game.moves[: seating.MAX_OPENING_MOVES] if move.holes]
    head = [None if board.OFF_BOARD in route else route for route in routes]
    tried = []
    for pieces in [rules.corner_size] if game.tag("Pieces") else [10, 15]:
        found = seating.candidates(head, pieces)
        alone = {seats[:1] for seats in found}
        for seats in [rules.seats] if game.tag("Seats") else [*found, *alone]:
            tags = {"Seats": " ".join(seats)} if seats != rules.seats else {}
            if pieces != rules.pieces:
                tags["Pieces"] = str(pieces)
            other = _with_tags(game, tags)
            tried.append((other.valid, len(other.line.routes), -len(tags), _tags_text(tags)))
    is_valid, moves, _, written = max(tried, default=(False, 0, 0, ""))
    gain = moves - len(verdict.line.routes)
    if is_valid and gain > 1:
        raise _NotMended(f"no move needs mending if the game has the tag {written}")
    if gain >= _MIN_MOVES_GAINED_BY_SEATING:
        advice = f"if the game has the tag {written}; add it, and try again"
        raise _NotMended(f"{moves} moves replay {advice}")


def _with_tags(game: Game, tags: dict[str, str]) -> Verdict:
    kept = [tag for tag in game.tag_list if tag.name not in tags]
    return check(replace(game, tag_list=kept + [Tag(*pair) for pair in tags.items()]))


def _tags_text(tags: dict[str, str]) -> str:
    return " ".join(f'[{name} "{write_tag_value(value)}"]' for name, value in tags.items())
