"""The record of a person's game against the computer, which is what `play` keeps.

The player tags must stay true, so a game is continued in place only by the players that it names,
and only if `play` started it. Any other goes on in a *copy*: a new game with the same main line,
whose `CopiedMoves` tag says how many of its moves were made by the players in `CopiedFrom`.
"""

from datetime import date
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import new_game, start_tags
from starnotation.editing.editor import Editor
from starnotation.engine.levels import LEVELS
from starnotation.files.write import StoredGame
from starnotation.matches.players import engine_tag
from starnotation.matches.process import program_name
from starnotation.notation.split import games_in
from starnotation.rules.board import Seat
from starnotation.rules.distance import distance_left
from starnotation.rules.move import Move
from starnotation.rules.position import Position

_DEFAULT_LEVEL = 3
_LEVELS_BY_NAME = {f"starnote level {level}": level for level in LEVELS}


class Players(NamedTuple):
    """The person's seat, and the computer that has all the others: a program, or else a level.

    `fingerprint` tells the program from others of its name.
    """

    seat: Seat
    level: int
    program: str | None
    fingerprint: str

    @classmethod
    def of(
        cls, verdict: Verdict, seat: Seat | None, level: int | None, command: str | None
    ) -> "Players":
        """Take a seat or a level that is not given from the game's player tags."""
        program = command and program_name(command)
        seats = verdict.line.start.rules.seats
        names = {one: verdict.game.tags.get(one, "") for one in seats}
        free = [one for one in seats if names[one] not in (program, *_LEVELS_BY_NAME)]
        levels = [_LEVELS_BY_NAME[name] for name in names.values() if name in _LEVELS_BY_NAME]
        level = level or (levels or [_DEFAULT_LEVEL])[0]
        fingerprint = engine_tag(command) if command else ""
        return cls(seat or (free or seats)[0], level, program, fingerprint)

    @property
    def computer(self) -> str:
        return self.program or f"starnote level {self.level}"

    def are_named_in(self, verdict: Verdict) -> bool:
        """Whether the tags give the computer every seat but the person's."""
        seats, tags = verdict.line.start.rules.seats, verdict.game.tags
        others = {tags.get(seat) for seat in seats if seat != self.seat}
        return self.seat in seats and others <= {self.computer}

    def started(self, verdict: Verdict) -> bool:
        """Whether this is a game of theirs. A match, too, can have a name against a level.

        A seat with no name counts as the person's, except in a solitaire.
        """
        seats, tags = verdict.line.start.rules.seats, verdict.game.tags
        is_unnamed = len(seats) > 1 and not tags.get(self.seat)
        is_person = is_unnamed or tags.get("HumanSeat") == self.seat
        engines = {tags.get(f"{seat}Engine", self.fingerprint) for seat in seats}
        return is_person and engines == {self.fingerprint} and self.are_named_in(verdict)


def game_to_continue(stored: StoredGame, players: Players) -> StoredGame:
    """Return the game itself if these players may add to it, and otherwise an unsaved copy."""
    original = stored.verdict
    if stored.is_new or players.started(original):
        return stored
    copy, start = stored.another(None), original.line.start
    game = copy.verdict.game
    game.moves = new_game([played.move for played in original.moves]).moves
    names = " v ".join(original.game.tags.get(seat) or seat for seat in start.rules.seats)
    origin = {"CopiedFrom": f"game {stored.number}, {names}", "CopiedMoves": str(len(game.moves))}
    for name, value in {**start_tags(start), **origin}.items():
        game.set_tag(name, value)
    return copy


class Sitting:
    """A stored game, with the `editor` through which the person and the computer move.

    Nothing is written until the person has moved, after which the game `has_begun`. A game of
    other players can only be looked at.
    """

    _is_replying = False

    def __init__(self, stored: StoredGame, players: Players) -> None:
        self._stored, self._players = stored, players
        verdict = self._with_players() if stored.is_new else stored.verdict
        self._is_theirs = self._players.started(verdict)
        copied = verdict.game.tags.get("CopiedMoves", "")
        self._copied = int(copied[:9]) if copied.isdecimal() else 0
        self.has_begun = bool(self._own_moves(verdict))
        self.editor = Editor(verdict, self._save)

    def _with_players(self) -> Verdict:
        game = self._stored.verdict.game
        seats = check(game).line.start.rules.seats
        if self._players.seat not in seats:
            self._players = self._players._replace(seat=seats[0])
        game.set_tag("Date", game.tags.get("Date") or f"{date.today():%Y.%m.%d}")
        for seat in seats:
            if seat == self._players.seat:
                continue
            if game.tags.get(seat, self._players.computer) != self._players.computer:
                game.notes.append(f"The computer plays {seat}, so that seat has its name.")
            game.set_tag(seat, self._players.computer)
            if self._players.fingerprint:
                game.set_tag(f"{seat}Engine", self._players.fingerprint)
        game.set_tag("HumanSeat", self._players.seat)
        return check(game)

    @property
    def has_computer(self) -> bool:
        """False once an edit of the tags has left a seat without a player."""
        return self._players.are_named_in(self.editor.cursor.verdict)

    def introduction(self) -> str:
        stored, game = self._stored, self.editor.cursor.verdict.game
        if not self._is_theirs:
            return "This game has other players, so play does not change it."
        saved = f"The game is saved in {stored.path}"
        if stored.is_new and "CopiedFrom" in game.tags:
            saved = f"Play goes on in a copy, which is added to {stored.path}"
        saved += "." if self.has_begun else " at your first move."
        how = f"You are {self._players.seat}. Type a move, or click a piece and then a hole."
        return " ".join([how, saved, *game.notes])

    def _own_moves(self, verdict: Verdict) -> list[int]:
        """Return the numbers of the moves that the person has made."""
        moves = enumerate(verdict.moves[self._copied :], self._copied + 1)
        return [number for number, played in moves if played.move.seat == self._players.seat]

    def _save(self, text: str) -> None:
        """Refuse any edit after which the tags would not say who made the main line's moves."""
        if not self._is_theirs:
            raise ValueError("this game has other players; starnote edit can change it")
        verdict = check(games_in(text)[0])
        old, new = self.editor.cursor.verdict.line.routes, verdict.line.routes
        kept = len([*takewhile(bool, map(eq, old, new))])
        if kept < min(self._copied, len(old)):
            raise ValueError("the copied moves are other players'")
        for played in verdict.moves[kept:]:
            move = played.move
            if move.seat != self._players.seat and not self._is_replying:
                raise ValueError(
                    f"it is {move.seat}'s turn at {move}, and the computer has that seat"
                )
        if self.has_begun or self._own_moves(verdict):
            self._stored.save(text)
            self.has_begun = True

    @property
    def _end(self) -> Cursor:
        return Cursor(self.editor.cursor.verdict).end()

    def awaited_position(self) -> Position | None:
        """Return the last position, if the computer is to move in it."""
        end = self._end
        is_open = self._is_theirs and self.has_computer and end.verdict.valid
        if is_open and not end.verdict.outcome and end.position.seat != self._players.seat:
            return end.position
        return None

    def reply(self, move: Move) -> None:
        """Make the computer's move."""
        self.editor.cursor, self._is_replying = self._end, True
        try:
            self.editor.play(move)
        finally:
            self._is_replying = False

    def take_back(self) -> None:
        """Take back a variation's move, a resignation, or the person's move with its replies."""
        end = self._end
        own = self._own_moves(end.verdict)
        if not self.editor.cursor.path:
            has_resigned = end.verdict.outcome and not end.position.outcome
            if not has_resigned and not own:
                raise ValueError("you have made no move to take back")
            self.editor.cursor = end if has_resigned else end.at(own[-1])
        self.editor.delete()

    def resign(self) -> None:
        """Give the game to the opponent who is furthest ahead, if there is one."""
        position = self._end.position
        seats = position.rules.seats
        left = {seat: distance_left(position, place) for place, seat in enumerate(seats)}
        del left[self._players.seat]
        self.editor.finish(min(left, key=left.__getitem__, default=None), "resignation")
