"""Playing one game of a match under our rules, and writing its record."""

import random
import time
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import starmap
from typing import NamedTuple

from starnotation.editing.compose import new_game
from starnotation.editing.tidy import to_text
from starnotation.matches.openings import Opening
from starnotation.matches.players import (
    Answer,
    Conditions,
    Entrant,
    Forfeit,
    OutOfTime,
    open_player,
)
from starnotation.matches.protocol import Clock, WriteLine
from starnotation.problems.wording import one_line
from starnotation.record.game import Game
from starnotation.record.move_data import data_comment
from starnotation.record.moves import WrittenMove
from starnotation.rules import results

# The text of each warning, by its player's name and its cause.
Warnings = dict[tuple[str, str], str]


class PlayedGame(NamedTuple):
    """What a worker sends back. `log` has the lines for the caller to add to the log file."""

    text: str
    warnings: Warnings
    log: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pairing:
    """One game, which can be played in any process. `entrants` are in the order of the seats."""

    entrants: tuple[Entrant, Entrant]
    opening: Opening
    tags: dict[str, str]
    conditions: Conditions
    seed: str

    def play(self, log: WriteLine | None = None) -> PlayedGame:
        start, (one, other) = self.opening.start, (entrant.name for entrant in self.entrants)
        names: dict[str, str] = dict(zip(start.rules.seats, (one, other), strict=True))
        tags = {**self.tags, "Date": f"{date.today():%Y.%m.%d}", **names, "Result": "*"}
        game = new_game(self.opening.moves, tags=tags, start=start)
        warnings: Warnings = {}
        if log:
            log(one_line(f"# Round {tags['Round']}: {one} against {other}"))
        self._play_moves(game, warnings, log)
        if log and game.closing_comments:
            log(f"# {game.closing_comments[0]}")
        return PlayedGame(to_text(game), warnings)

    def play_with_log(self) -> PlayedGame:
        """Play, and return the log's lines too, since a worker may not reach the log file."""
        lines: list[str] = []
        return self.play(lines.append)._replace(log=tuple(lines))

    def _play_moves(self, game: Game, warnings: Warnings, log: WriteLine | None) -> None:
        position, place = self.opening.final, 0
        seats = position.rules.seats
        clocks = {
            seat: entrant.control
            for seat, entrant in zip(seats, self.entrants, strict=True)
            if isinstance(entrant.control, Clock)
        }
        # The moves are formatted after the game, so that no engine waits for that.
        answers: list[tuple[Answer, float, Clock | None]] = []
        with ExitStack() as stack:
            try:
                ask_for_move = []
                for place, entrant in enumerate(self.entrants):
                    rng = random.Random(f"{self.seed} {place}")
                    warn = partial(_add_warning, warnings, entrant.name)
                    player = open_player(
                        entrant, self.conditions, start=position, rng=rng, warn=warn, log=log
                    )
                    ask_for_move.append(stack.enter_context(player))
                while not position.outcome:
                    began, place = time.perf_counter(), position.place
                    answer = ask_for_move[place](position, clocks)
                    seconds = time.perf_counter() - began
                    if clock := clocks.get(seats[place]):
                        if seconds > clock.seconds:
                            raise OutOfTime(f"took {seconds:.3f} s with {clock.seconds:.3f} left")
                        clock = clocks[seats[place]] = clock.after_move(seconds)
                    answers.append((answer, seconds, clock))
                    position = position.after(answer[0])
            except Forfeit as fault:
                is_time_loss = isinstance(fault, OutOfTime)
                game.set_tag("Result", results.result_for(position.rules, seats[1 - place]))
                game.set_tag("Termination", "time" if is_time_loss else "forfeit")
                loses = "loses on time" if is_time_loss else "forfeits"
                why = f"{seats[place]} ({self.entrants[place].name}) {loses}: it {fault}."
                game.closing_comments.append(one_line(why))
        game.moves.extend(starmap(_written_move, answers))


def _add_warning(warnings: Warnings, name: str, cause: str, text: str) -> None:
    warnings.setdefault((name, cause), text)


def _written_move(answer: Answer, seconds: float, clock: Clock | None) -> WrittenMove:
    move, data = answer
    data = {**data, "emt": f"{seconds:.3f}"} | ({"clk": clock.reading()} if clock else {})
    return WrittenMove(move.route, comments=[data_comment(data.items())])
