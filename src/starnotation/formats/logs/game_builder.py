"""Build a `Game` from one segment of a log, and report what was guessed or unreadable."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from starnotation.checking import seating
from starnotation.checking.check import check
from starnotation.checking.tags import tags_for, written_value
from starnotation.formats.logs.coordinates import Scheme
from starnotation.formats.logs.metadata import Metadata
from starnotation.formats.logs.no_game import help_with_options
from starnotation.formats.logs.ranking import MoveList
from starnotation.formats.logs.rows import LoggedMove
from starnotation.formats.logs.rule_inference import MIN_JOINED_CHAINS, Reading
from starnotation.formats.logs.split_games import GameSegment
from starnotation.formats.metadata_tags import tag_name_for, tag_value_for
from starnotation.notation.source import Places
from starnotation.problems.problem import NOWHERE, Caveat, Code, Problem, Span
from starnotation.problems.wording import counted, shortened
from starnotation.record import tags as tag_names
from starnotation.record.game import Game, Source, Tag
from starnotation.record.moves import plain_move
from starnotation.rules import results
from starnotation.rules.move import route_text
from starnotation.rules.results import describe_outcome
from starnotation.rules.ruleset import DEFAULT_RULES, MAX_MOVE_LIMIT, Rules

_CONTEXT_CHARACTERS = 200
_tags_for = lru_cache(maxsize=256)(tags_for)
_NO_RESULT = (
    "a result that a log states is not read; to give one, add tags such as "
    "--tag Result=1-0 --tag Termination=resignation"
)


class GameBuilder:
    """Builds the games of one log. `whole` holds the log's text."""

    def __init__(self, whole: Source, scheme: Scheme, tags: Mapping[str, str], advice: str) -> None:
        self._whole, self._scheme, self._tags, self._advice = whole, scheme, tags, advice
        self.text, self.places = whole.text, Places(whole)

    def game(self, move_list: MoveList, part: GameSegment, metadata: Metadata) -> Game:
        reading, items = part.reading, move_list.items
        game = Game(
            source=self._source(items[reading.first : reading.end + 1][: part.stop - reading.first])
        )
        self._set_tags(game, self._inferred_tags(reading), metadata.facts, reading)
        routes, entries = reading.routes, reading.entries
        route = move_list.routes[reading.end] if part.is_broken else None
        if route:
            routes, entries = [*routes, route], [*entries, reading.end]
        offsets = [items[entry][1:3] for entry in entries]
        game.moves = [*map(plain_move, routes)]
        for move, (span, _) in zip(
            game.moves, _spans(game.source, self._offset, offsets), strict=True
        ):
            move.span = span
        if part.is_broken:
            self._report_failure(game, items, part, is_a_route=bool(route))
            return game
        game.notes.append(f"read as a move list in {self._described(reading)}")
        if part.plays_on:
            self._keep_moves_after_win(game, move_list, part)
        game.problems += self._guess_warnings(items, part, metadata)
        self._set_result(game, reading, items[reading.end - 1])
        return game

    def without_moves(self, start: int, facts: dict[str, object], is_empty: bool) -> Game:
        game = Game(source=self._source([LoggedMove((), start, start, 0)]))
        self._set_tags(game, {}, facts, None)
        if not is_empty:
            message = "this list stands where the others have their moves, but has none like them"
            game.problems.append(
                self._problem("syntax", message, LoggedMove((), start, start + 1, 0))
            )
        return game

    def best_guess(self, items: list[LoggedMove], part: GameSegment) -> str:
        """Describe a reading that stops early, and say where it stops."""
        reading, item = part.reading, items[part.reading.end]
        return (
            f"{self._described(reading)}, which fails on line "
            f"{self.places.span(item.start, item.end).line}, after {reading.read:,} of "
            f"{counted(part.stop - reading.first, 'move')}"
        )

    def _inferred_tags(self, reading: Reading) -> dict[str, str]:
        return {k: v for k, v in _tags_for(reading.rules).items() if k not in self._tags}

    def _described(self, reading: Reading) -> str:
        tags = "".join(f', [{k} "{v}"]' for k, v in self._inferred_tags(reading).items())
        hops = ", with a line for each hop" if reading.joined else ""
        return self._scheme.described + tags + hops

    def _source(self, items: Sequence[LoggedMove]) -> Source:
        """Return the text around the moves, which may be out of order if lists were joined."""
        text, first, last = self.text, min(i.start for i in items), max(i.end for i in items)
        start = max(
            text.rfind("\n", max(0, first - _CONTEXT_CHARACTERS), first) + 1,
            first - _CONTEXT_CHARACTERS,
        )
        end = last + len(text[last : last + _CONTEXT_CHARACTERS].partition("\n")[0])
        self._offset, (line, column, _) = start, self.places.span(start, start)
        return Source(self._whole.file, 1, line, column, text[start:end], "moves")

    def _problem(
        self, code: Code, message: str, item: LoggedMove, advice: str | None = None
    ) -> Problem:
        return Problem(code, message, self.places.span(item.start, item.end), help=advice)

    def _set_tags(
        self, game: Game, rules: dict[str, str], facts: dict[str, object], reading: Reading | None
    ) -> None:
        seats = (reading.rules if reading else DEFAULT_RULES).seats
        tags = {}
        for key, value in facts.items():
            name = key.title() if key.title() in seats else tag_name_for(key)
            while name in tags:
                name += "_"
            if value not in (None, ""):
                tags[name] = tag_value_for(value)
        tags = {**rules, **_with_stated_ending(tags, reading), **self._tags}
        span = Span(game.source.line, game.source.column)
        game.tag_list = [Tag(name, value, span) for name, value in tags.items()]

    def _report_failure(
        self, game: Game, items: list[LoggedMove], part: GameSegment, is_a_route: bool
    ) -> None:
        """Report where the replay stops. The cause is unknown, so none is offered."""
        scheme, item = self._scheme, items[part.reading.end]
        game.whole = False
        caveat = Caveat(
            "The reading is a guess, and a game under other rules can cause this too: the best "
            f"guess is {self.best_guess(items, part)}",
            help_with_options(self._advice),
        )
        typed = shortened(" ".join(self.text[item.start : item.end].split()))
        if is_a_route and not check(game).valid:
            game.failed_guess = caveat
            return
        if is_a_route:
            problem = self._problem("syntax", f'"{typed}" does not go on from the last move', item)
        elif len(item.numbers) >= 2 * scheme.size and not len(item.numbers) % scheme.size:
            message = f'"{typed}" names a place that is no hole'
            problem = self._problem("no-such-hole", message, item)
        else:
            problem = self._problem("syntax", f'"{typed}" is not a whole move', item)
        game.problems.append(caveat.added_to(problem))

    def _keep_moves_after_win(self, game: Game, move_list: MoveList, part: GameSegment) -> None:
        reading = part.reading
        rest = [route_text(route) for route in move_list.routes[reading.end : part.stop] if route]
        game.closing_comments.append(f"The log plays on: {' '.join(rest)}")
        assert reading.outcome
        message = (
            f"{describe_outcome(reading.outcome)} at move {len(reading.routes)}, "
            f"but the log goes on for {counted(len(rest), 'move')}, kept in a closing comment"
        )
        game.problems.append(self._problem("played-on", message, move_list.items[reading.end]))

    def _guess_warnings(
        self, items: list[LoggedMove], part: GameSegment, metadata: Metadata
    ) -> Iterator[Problem]:
        reading, guessed = part.reading, partial(self._problem, "guessed")
        seats, passes = reading.rules.seats, reading.routes.count(b"")
        # An asymmetric seating may be missing a seat that passed at first, so wait for more rounds.
        rounds = 1 if seating.is_symmetric(seats) else 3
        is_settled = reading.read > rounds * len(seats) and not _lacks_a_full_round(reading)
        if not is_settled and seats != DEFAULT_RULES.seats and "Seats" not in self._tags:
            message = (
                "the log is too short to settle the seats and their order, and is read as if with "
                f'--tag Seats="{" ".join(seats)}"'
            )
            yield guessed(message, items[reading.first], "give that option, with the true seats")
        if reading.lost_turns:
            message = (
                f"the log replays only with {counted(reading.lost_turns, 'lost turn')}, the first "
                'before this move; each is a pass, under [Passes "free"]'
            )
            advice = "if no line is missing, say so with --tag Passes=free"
            yield guessed(message, items[reading.entries[reading.routes.index(b"")]], advice)
        elif len(metadata.lost_turns) > passes and "Passes" not in self._tags and is_settled:
            message = "this seems to tell of a lost turn that the moves do not show; it is left out"
            advice = "--tag Seats=... gives the true order, and --tag Passes=free allows lost turns"
            start = metadata.lost_turns[0]
            yield guessed(message, LoggedMove((), start, start + 1, 0), advice)
        if 0 < (reading.joined or 0) < MIN_JOINED_CHAINS:
            message = "a piece moves twice in a row, which is read as one chain and not a lost turn"
            yield guessed(message, items[reading.first])
        if metadata.doubtful_row is not None:
            message = "by this line, the last move may not have been played; it is kept"
            advice = "--match REGEX says which lines are moves"
            yield guessed(
                message, LoggedMove((), metadata.doubtful_row, metadata.doubtful_row + 1, 0), advice
            )
        if part.is_end_guessed:
            message = "the game is taken to end here, as the next moves replay from the opening"
            advice = "--match with a group named game, or a column named game, settles that"
            yield guessed(message, items[reading.end - 1], advice)

    def _set_result(self, game: Game, reading: Reading, last: LoggedMove) -> None:
        if game.tag("Result"):
            return
        if not reading.outcome:
            game.notes.append(_NO_RESULT)
            return
        game.result = results.result_for(reading.rules, reading.outcome.winner)
        game.set_tag("Result", game.result)
        for other in sorted({*_stated_results(game.tags, reading.rules)} - {game.result}):
            message = f"the log states {other}, but {describe_outcome(reading.outcome)}"
            game.problems.append(self._problem("other-verdict", message, last))


def _stated_results(tags: dict[str, str], rules: Rules) -> list[str]:
    """Return the results that the log claims, as a score or as a winning seat or player."""
    winner = tags.get("Winner")
    named = [seat for seat in rules.seats if winner and winner == tags.get(seat)]
    seats = named or [seat for seat in rules.seats if seat == winner]
    stated = [results.result_for(rules, seats[0])] if len(seats) == 1 else []
    with suppress(ValueError):
        stated.append(written_value("Result", tags.get("SourceResult", "")))
    return [result for result in stated if result not in ("", results.UNFINISHED)]


def _lacks_a_full_round(reading: Reading) -> bool:
    """Whether every round has a lost turn, so that the turn order cannot be confirmed."""
    seats, streak, longest = len(reading.rules.seats), 0, 0
    for route in reading.routes if reading.lost_turns else ():
        streak = streak + 1 if route else 0
        longest = max(longest, streak)
    return bool(reading.lost_turns) and longest < seats


def _with_stated_ending(tags: dict[str, str], reading: Reading | None) -> dict[str, str]:
    """Turn the `winner` and `ending` columns of our own CSV into tags that `check` verifies."""
    winner, ending = tags.get("Winner"), tags.get("Ending")
    if not reading or ending not in (*tag_names.ON_BOARD, *tag_names.OFF_BOARD):
        return tags
    seat = next((seat for seat in reading.rules.seats if seat == winner), None)
    if winner != seat:
        return tags
    rest = {name: value for name, value in tags.items() if name not in ("Winner", "Ending")}
    if ending == "move-limit" and not reading.outcome and reading.final.played <= MAX_MOVE_LIMIT:
        rest["MoveLimit"] = str(reading.final.played)
    return rest | {"Result": results.result_for(reading.rules, seat), "Termination": str(ending)}


def _spans(
    source: Source, origin: int, offsets: list[tuple[int, int]]
) -> Iterator[tuple[Span, Span]]:
    places = Places(source)
    return ((places.span(start - origin, end - origin), NOWHERE) for start, end in offsets)
