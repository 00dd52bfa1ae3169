"""The players' names, and the schedule of a match's games."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, cycle, islice

from starnotation.checking.check import check, start_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import new_game
from starnotation.matches.match_file import SOURCE
from starnotation.matches.openings import Opening, Openings, load_openings, random_openings
from starnotation.matches.players import (
    ENGINE_POOL,
    TAG_NAMES,
    Conditions,
    Entrant,
    Player,
    is_command,
    level_of,
    stored_text,
    tags_of,
    text_of,
)
from starnotation.matches.protocol import EngineError, Transcript, WriteLine, require_ccp_rules
from starnotation.matches.referee import Pairing
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed, one_line
from starnotation.ratings.standings import player_key
from starnotation.record import tags as tag_names
from starnotation.rules.board import COLOURS
from starnotation.rules.ruleset import Rules

_RESERVED_TAGS = (
    *SOURCE,
    *COLOURS,
    "Round",
    "Date",
    *TAG_NAMES,
    "Setup",
    "Result",
    "Termination",
)

# Identifies a game of a match: its opening's number, and the players' names in turn order.
GameKey = tuple[str, str, str]


def named_players(
    players: Sequence[Player] | Mapping[str, Player], conditions: Conditions, log: WriteLine | None
) -> dict[str, Player]:
    """Give each player a distinct name. Commands are started, so a bad one fails at once.

    The engines then stay in the `ENGINE_POOL`, which the caller clears.
    """
    player_list = [*players.values()] if isinstance(players, Mapping) else players
    if isinstance(player_list, str) or len(player_list) < 2:
        raise UsageError("a match needs a list of two or more players")
    own = [_default_name(player, conditions, log) for player in player_list]
    if isinstance(players, Mapping):
        names = [tag_names.checked_pair("Blue", name)[1] for name in players]
        if len({*map(player_key, names)} - {""}) < len(names):
            raise UsageError("each player needs a name of its own")
        return dict(zip(names, player_list, strict=True))
    # Two versions of an engine report the same name, so they are named by their commands.
    times, named, seen = Counter(map(player_key, own)), {}, Counter[str]()
    for name, player in zip(own, player_list, strict=True):
        is_shared = (
            times[player_key(name)] > 1 and player_list.count(player) < times[player_key(name)]
        )
        name = one_line(player) if is_shared and isinstance(player, str) else name
        seen[key := player_key(name)] += 1
        named[name if seen[key] == 1 else f"{name} ({seen[key]})"] = player
    return named


def _default_name(player: Player, conditions: Conditions, log: WriteLine | None) -> str:
    if level := level_of(player):
        return f"level:{level}"
    if not isinstance(player, str):
        if not callable(player):
            raise UsageError(f"a player is a command, level:N or a function, not {player!r}")
        return one_line(getattr(player, "__name__", type(player).__name__))
    try:
        with ENGINE_POOL.engine(
            player, conditions, Transcript(player, log) if log else None
        ) as engine:
            return one_line(engine.name)[:200]
    except EngineError as error:
        raise UsageError(f'cannot start the engine "{player}": it {error.fault}') from None


class Schedule:
    """The games in order: by opening, then by pair of players, then by seat.

    `opening_count` is how many openings were given, or 0 if they are random.
    """

    def __init__(
        self,
        entrants: list[Entrant],
        games: int,
        conditions: Conditions,
        seed: int,
        openings: Openings | None,
        tags: Mapping[str, str | float],
        is_gauntlet: bool,
    ) -> None:
        self.entrants = {entrant.name: entrant for entrant in entrants}
        self._games, self._conditions, self._seed = games, conditions, seed
        first = entrants[0].name
        self.opponents = [
            pair for pair in combinations(self.entrants, 2) if first in pair or not is_gauntlet
        ]
        self.size = games * len(self.opponents)
        self.notes: list[str] = []
        given = new_game(tags=tags).tags
        if taken := [name for name in given if name in _RESERVED_TAGS]:
            raise UsageError(f"a match sets {listed(taken, 'and')} itself")
        rule_tags = {name: value for name, value in given.items() if tag_names.is_rule(name, value)}
        if not (start := start_of(new_game(tags=rule_tags))):
            raise UsageError(check(new_game(tags=rule_tags)).problems[0].message)
        self._tags = {**SOURCE, **{n: v for n, v in given.items() if n not in rule_tags}}
        self._openings: list[Opening] = []
        self._unused_openings = self._opening_source(openings, start.rules, rule_tags)

    def _opening_source(
        self, openings: Openings | None, rules: Rules, tags: dict[str, str]
    ) -> Iterator[Opening]:
        given = [] if openings is None else load_openings(openings, rules, tags)
        for own in {opening.start.rules for opening in given} or {rules}:
            if len(own.seats) != 2:
                raise UsageError("a match is played with two seats")
            if any(is_command(entrant.player) for entrant in self.entrants.values()):
                require_ccp_rules(own)
        self.opening_count = len(given)
        if 0 < 2 * len(given) < self._games:
            self.notes.append(
                f"with {counted(len(given), 'opening')}, some are played more than once"
            )
        return cycle(given) if given else random_openings(rules, self._seed)

    def opening(self, number: int) -> Opening:
        self._openings += islice(self._unused_openings, max(0, number - len(self._openings)))
        return self._openings[number - 1]

    def pairs(self) -> Iterator[tuple[tuple[str, str], list[GameKey]]]:
        """Two players, and their games from one opening: two, or one to end an odd number."""
        for first in range(0, self._games, 2):
            for one, other in self.opponents:
                both = [(str(first // 2 + 1), one, other), (str(first // 2 + 1), other, one)]
                yield (one, other), both[: self._games - first]

    def key_of(self, verdict: Verdict) -> GameKey:
        """The key of a stored game, with the players' names spelled as in this match."""
        tags, spellings = verdict.game.tags, {player_key(name): name for name in self.entrants}
        one, other = (tags.get(seat, "") for seat in verdict.line.start.rules.seats[:2])
        spelled = (spellings.get(player_key(name), name) for name in (one, other))
        return tags.get("Round", ""), next(spelled), next(spelled)

    def has(self, key: GameKey) -> bool:
        number, one, other = key
        is_second = (other, one) in self.opponents
        if not number.isdecimal() or len(number) > 9 or number != str(int(number)):
            return False
        is_planned = is_second or (one, other) in self.opponents
        return is_planned and 0 < 2 * int(number) - 1 + is_second <= self._games

    def pairing(self, key: GameKey) -> Pairing:
        number, one, other = key
        entrants, opening = (self.entrants[one], self.entrants[other]), self.opening(int(number))
        controls = tags_of([one.control for one in entrants], opening.start.rules.seats)
        tags = self._tags | controls | {"Round": number}
        return Pairing(entrants, opening, tags, self._conditions, f"{self._seed} {key}")

    def opening_of(self, key: GameKey, verdict: Verdict) -> Opening:
        """Raises `UsageError` if the stored game had another time control, opening or rules."""
        is_numbered = key[0].isdecimal() and len(key[0]) < 7 and int(key[0])
        opening = self.opening(int(key[0])) if is_numbered else Opening(verdict.line.start)
        source = verdict.game.source
        routes = [bytes(move.numbers) for move in opening.moves]
        if verdict.ending in ("forfeit", "time"):  # valid even if a kill cut it off in the opening
            routes = routes[: max(0, len(verdict.line.routes) - 1)]
        if not self._has_same_controls(key, verdict):
            other = "another limit for a move, or another clock"
        elif verdict.start != opening.start or verdict.line.routes[: len(routes)] != routes:
            other = "another seed, or other openings or rules"
        else:
            return opening
        raise UsageError(
            f"game {source.number} of {source.file} was played with {other}; "
            "give the same options to resume, or name another file"
        )

    def _has_same_controls(self, key: GameKey, verdict: Verdict) -> bool:
        own = {name: text_of(one.control) for name, one in self.entrants.items()}
        seats = verdict.line.start.rules.seats
        stored = {
            name: stored_text(verdict.game.tags, seat)
            for name, seat in zip(key[1:], seats, strict=False)
        }
        if own.keys() & stored:
            return all(own.get(name, text) == text for name, text in stored.items())
        return {*stored.values()} <= {*own.values()}
