"""Mending the slips in a record. The evidence is that the rest of it then replays."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial

from starnotation.checking.check import check, verdict_of
from starnotation.checking.slips import UNREAD
from starnotation.checking.verdict import Verdict
from starnotation.editing.mend_search import LEFT_OUT, MOST_EDITS, TWICE, Edit, Goal, MendSearch
from starnotation.editing.tidy import tidy, to_text
from starnotation.notation.source import Places
from starnotation.notation.spelling import fold
from starnotation.notation.split import games_in
from starnotation.problems.problem import Span
from starnotation.problems.wording import counted, listed
from starnotation.record.game import Game
from starnotation.record.moves import WrittenMove
from starnotation.record.tag_names import OFF_BOARD, written_termination
from starnotation.rules import board, results
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position

_MOST_RIVALS_NAMED = 4
_MOST_UNREADABLE = 400


@dataclass
class Change:
    """What was changed and the `slip` that it mends, in words; `rivals` would fit as well."""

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


@dataclass(repr=False)
class Repair:
    """`game` is the mended one if `valid`, else the one given. `remark` says how it went."""

    game: Game
    valid: bool
    changes: list[Change] = field(default_factory=list)
    remark: str = ""

    def to_json(self) -> dict[str, object]:
        """The object that `starnote repair --format json` prints."""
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
    """Find the slips in a broken game. It is not changed, and a valid one comes back as it is."""
    verdict = verdict_of(game)
    return repair_with_tags(verdict, partial(_keep_tags, verdict.game))


def _keep_tags(original: Game, read_again: Game) -> None:
    """Those that were supplied or set are not in the text."""
    read_again.tag_list = deepcopy(original.tag_list)


def repair_with_tags(verdict: Verdict, supply_tags: Callable[[Game], None]) -> Repair:
    if verdict.valid:
        return Repair(verdict.game, True)
    failed = partial(Repair, verdict.game, False, [])
    mender = _Mender(verdict.game, supply_tags)
    game = mender.game
    read = check(game)
    lasting = (p for p in read.problems if p.severity == "error" and not p.position)
    if (error := next(lasting, None)) and not (game.whole and error.code == "wrong-termination"):
        return failed(f"{error.code} is no slip in a move, and must be put right by hand")
    assert read.start
    is_won_wrongly = not read.line.fault and read.final and read.final.outcome
    if mender.mend_line(read.start, game.moves, _goal(read), 1 if is_won_wrongly else MOST_EDITS):
        mended, tag = check(game), _tag_that_would_do(read)
        if tag and len(mender.mends) > 1:
            return failed(f"no move needs mending if the game has the tag {tag}")
        if mended.valid:
            mender.mends.sort(key=lambda mend: mend.span)
            other = f"; but with the tag {tag} it needs no mending" if tag else ""
            return Repair(tidy(mended), True, mender.mends, _evidence(mended) + other)
    if tag := _tag_that_would_do(read):
        return failed(f"no move needs mending if the game has the tag {tag}")
    reason = f"a bounded search found no set of up to {MOST_EDITS} slips that makes the game replay"
    return failed(reason)


def _evidence(mended: Verdict) -> str:
    if mended.final and mended.final.outcome:
        return f"the game now replays to its result: {mended}"
    moves = counted(len(mended.moves), "move")
    return f"its {moves} now replay, but with no end on the board to confirm them: check each mend"


def _tag_that_would_do(verdict: Verdict) -> str | None:
    tags = verdict.first_error.other_rules if verdict.first_error else ()
    game = deepcopy(verdict.game)
    for name, value in tags:
        game.set_tag(name, value)
    written = " ".join(f'[{name} "{value}"]' for name, value in tags)
    return written if tags and check(game).valid else None


def _goal(verdict: Verdict) -> Goal:
    """The final position must bear out the stated result."""
    ending = verdict.game.tags.get("Termination", "")
    is_off_board = written_termination(ending) in OFF_BOARD

    def at_fault(final: Position) -> set[int] | None:
        outcome, rules = final.outcome, final.rules
        reached = results.result_for(rules, outcome.winner) if outcome else None
        is_met = not outcome if is_off_board else verdict.result in (results.UNFINISHED, reached)
        return None if is_met else set(board.HOLES)

    return at_fault


class _Mender:
    """Works on its own copy of the game."""

    def __init__(self, game: Game, supply_tags: Callable[[Game], None]) -> None:
        self.mends: list[Change] = []
        self._typed: dict[tuple[int, int], str] = {}
        self.game = deepcopy(game)
        for _ in range(_MOST_UNREADABLE):
            if not (reread := self._with_a_word_made_a_move()):
                break
            supply_tags(reread)
            self.game = reread

    def _with_a_word_made_a_move(self) -> Game | None:
        """Read the game again, with the mistyped move that stopped the grammar made readable."""
        from starnotation.notation.parse import parse

        source = self.game.source
        problem = next((p for p in self.game.problems if p.code == "syntax"), None)
        if not problem or source.format != "text":
            return None
        start = Places(source).offset(problem.span)
        typed = source.text[start : start + problem.span.length].rstrip("!?")
        route = problem.suggestion or _as_route(typed)
        if not route or problem.span[:2] in self._typed:
            return None
        self._typed[problem.span[:2]] = typed
        text = source.text[:start] + route + source.text[start + len(typed) :]
        game_text, *others = games_in(text)
        game_text.source = replace(source, text=game_text.source.text)
        return None if others else parse(game_text)

    def mend_line(self, start: Position, moves: list[WrittenMove], goal: Goal, most: int) -> bool:
        """Change the moves in place, then their variations; false if some line stays broken."""
        found = MendSearch(start, [move.route for move in moves], goal).run(most)
        if found is None:
            return False
        written, changed = list(moves), {edit.at for edit, _ in found if edit.replaces}
        for index, move in enumerate(written):
            if index not in changed and move.span[:2] in self._typed:
                self._note(move, f"{self._as_typed(move)} becomes {move}", "a mistyped move", [])
                move.comments.append(f"repair: typed as {self._as_typed(move)}")
        rivals_of = [[self._in_words(r, written, edit) for r in rivals] for edit, rivals in found]
        for (edit, _), rivals in reversed([*zip(found, rivals_of, strict=True)]):
            self._apply(edit, rivals, moves, written)
        position = start
        for move in moves:
            for variation in move.variations:
                if not self.mend_line(position, variation.moves, lambda _: None, MOST_EDITS // 2):
                    return False
            played = judge(position, move.route)
            assert isinstance(played, Move)
            position, move.round = position.after(played), None
        return True

    def _apply(
        self, edit: Edit, rivals: list[str], moves: list[WrittenMove], written: list[WrittenMove]
    ) -> None:
        near = written[min(edit.at, len(written) - 1)] if written else WrittenMove(())
        named = rivals[:_MOST_RIVALS_NAMED]
        named += [f"{len(rivals) - len(named)} more"] * (len(rivals) > len(named))
        doubt = f"; a guess, as {listed(named)} would fit too" if rivals else ""
        self._note(near, self._in_words(edit, written), edit.slip, named)
        if edit.slip == LEFT_OUT:
            comment = f"repair: this move was left out{doubt}"
            moves.insert(edit.at, WrittenMove(edit.names, comments=[comment], span=near.span))
        elif edit.slip == TWICE:
            twin = next(move for move in reversed(moves[: edit.at]) if move.route == near.route)
            twin.comments += [c for c in near.comments if c not in twin.comments]
            twin.comments.append(f"repair: {near} was typed twice{doubt}")
            twin.variations += near.variations
            twin.mark = twin.mark or near.mark
            del moves[edit.at]
        else:
            near.comments.append(f"repair: typed as {self._as_typed(near)}{doubt}")
            near.route = edit.names

    def _note(self, move: WrittenMove, change: str, slip: str, rivals: list[str]) -> None:
        self.mends.append(Change(move.span, change, slip, rivals))

    def _as_typed(self, move: WrittenMove) -> str:
        return self._typed.get(move.span[:2], str(move))

    def _in_words(self, edit: Edit, written: list[WrittenMove], beside: Edit | None = None) -> str:
        """What an edit does; `beside` another in the same place, only its move."""
        route = "-".join(edit.names) or "pass"
        if beside and beside[:2] == edit[:2] and edit.slip != TWICE:
            return route
        if edit.slip == LEFT_OUT:
            is_last = edit.at == len(written)
            return f"{route} put in {'at the end' if is_last else f'before {written[edit.at]}'}"
        typed = self._as_typed(written[edit.at])
        if beside:
            return f"{'nothing' if edit.slip == TWICE else route} for {typed}"
        return f"the second {typed} taken out" if edit.slip == TWICE else f"{typed} becomes {route}"


def _as_route(word: str) -> str | None:
    """A word that is a move but for one hole, with that hole marked as unread."""
    parts = fold(word).lower().split("-")
    names = [part if re.fullmatch(r"[a-z][0-9]+", part) else UNREAD for part in parts]
    names += [UNREAD] * (len(names) == 1)
    is_near = names.count(UNREAD) == 1 and all(len(part) <= 4 for part in parts)
    return "-".join(names) if is_near and any(name in board.NUMBERS for name in names) else None
