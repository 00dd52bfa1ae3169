"""Playing one game of a match under our rules, and writing its record."""

import random
import time
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from itertools import starmap

from starnotation.editing.compose import new_game
from starnotation.editing.tidy import to_text
from starnotation.matches.engine_pool import Conditions
from starnotation.matches.openings import Opening
from starnotation.matches.players import Answer, Forfeit, Player, open_player
from starnotation.problems.printable import one_line
from starnotation.record.game import Game
from starnotation.record.move_data import data_comment
from starnotation.record.moves import WrittenMove
from starnotation.rules import results


@dataclass(frozen=True)
class Pairing:
    """One game to play. Calling it, in any process, plays it and returns its text.

    `names` and `players` are in turn order.
    """

    names: tuple[str, str]
    players: tuple[Player, Player]
    opening: Opening
    tags: dict[str, str]
    conditions: Conditions
    seed: str

    def __call__(self) -> str:
        start = self.opening.start
        names: dict[str, str] = dict(zip(start.rules.seats, self.names, strict=True))
        tags = {**self.tags, "Date": f"{date.today():%Y.%m.%d}", **names, "Result": "*"}
        game = new_game(self.opening.moves, tags=tags, start=start)
        self._play(game)
        return to_text(game)

    def _play(self, game: Game) -> None:
        position, place = self.opening.final, 0
        # The moves are formatted after the game, so that no engine waits for that.
        answers: list[tuple[Answer, float]] = []
        with ExitStack() as stack:
            try:
                movers = []
                for place, player in enumerate(self.players):
                    rng = random.Random(f"{self.seed} {place}")
                    movers.append(stack.enter_context(open_player(player, self.conditions, rng)))
                while not position.outcome:
                    began, place = time.perf_counter(), position.place
                    answer = movers[place](position)
                    answers.append((answer, time.perf_counter() - began))
                    position = position.after(answer[0])
            except Forfeit as fault:
                seats = position.rules.seats
                game.set_tag("Result", results.result_for(position.rules, seats[1 - place]))
                game.set_tag("Termination", "forfeit")
                why = f"{seats[place]} ({self.names[place]}) forfeits: it {fault}."
                game.closing_comments.append(one_line(why))
        game.moves.extend(starmap(_written, answers))


def _written(answer: Answer, seconds: float) -> WrittenMove:
    move, data = answer
    data = {**data, "emt": f"{seconds:.3f}"}
    return WrittenMove(move.route, comments=[data_comment(data.items())])
