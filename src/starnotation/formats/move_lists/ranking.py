"""Choosing the candidate and the scheme that replay furthest."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from starnotation.checking.rule_tags import tags_for
from starnotation.formats.move_lists import in_json, in_lines
from starnotation.formats.move_lists.candidates import Candidate, Item
from starnotation.formats.move_lists.fitting import Reading, best_reading, route_of
from starnotation.formats.move_lists.left_over import left_over
from starnotation.formats.move_lists.schemes import SCHEMES, Scheme, scheme_named
from starnotation.formats.read_options import ReadOptions

_SCREENED = 24  # moves by which candidates are first compared
_MOST_FINALISTS = 12
_LEAST_NEW_GAME = 8
_MOST_MOVES = 100_000


class Choice(NamedTuple):
    scheme: Scheme
    lists: list[list[Item]]
    games: list[tuple[list[Item], Reading]]

    @property
    def merit(self) -> tuple[int, int, int]:
        read = sum(reading.read for _, reading in self.games)
        unread = sum(len(items) for items, _ in self.games) - read
        departures = sum(
            len(tags_for(reading.rules).keys() - {"Seats"}) for _, reading in self.games
        )
        return read, not unread, -departures

    @property
    def covered(self) -> range:
        """The stretch of the text that its moves stand in."""
        return range(self.lists[0][0].start, self.lists[-1][-1].end)

    @property
    def ends(self) -> list[tuple[str, ...]]:
        return [route[:1] + route[-1:] for _, reading in self.games for route, _ in reading.moves]


class Found(NamedTuple):
    """The choices, best first, and the moves that the best does not cover."""

    choices: list[Choice]
    left_over: list[Item]

    @property
    def rivals(self) -> list[str]:
        """Other schemes that fit as well, and give another game."""
        best, *others = self.choices
        equal = (o for o in others if o.merit == best.merit and o.ends != best.ends)
        return sorted(
            {o.scheme.name for o in equal if not _is_mirror(o, best)} - {best.scheme.name}
        )


def in_values(values: list[Any], options: ReadOptions) -> Found:
    candidates = list(in_json.json_candidates(values))
    choices = _finalists(candidates, options)
    if not is_likely(choices):
        return Found(choices, [])
    return Found(choices, left_over(candidates, choices[0].covered, set(choices[0].ends)))


def in_text(text: str, options: ReadOptions, by_name: bool) -> Found:
    lines = in_lines.lines_of(text, by_name)
    choices = _finalists(in_lines.line_candidates(lines), options)
    if choices and (missed := in_lines.unread_look_alikes(lines, choices[0].lists[0])):
        items = sorted(choices[0].lists[0] + missed, key=lambda item: item.start)
        choices[0] = _choice(choices[0].scheme, [items], options)
    if not is_likely(choices):
        return Found(choices, [])
    covered = choices[0].covered
    outside = [
        x for x in lines if x.start + len(x.text) <= covered.start or x.start >= covered.stop
    ]
    others = in_lines.line_candidates(outside) if outside else ()
    return Found(choices, left_over(others, covered, set(choices[0].ends)))


def _is_mirror(one: Choice, other: Choice) -> bool:
    return one.scheme.name == f"{other.scheme.name}-swapped" and "axial" in one.scheme.name


def is_likely(choices: list[Choice]) -> bool:
    """Whether the best choice is more than a chance run of numbers."""
    if not choices:
        return False
    items, reading = choices[0].games[0]
    distinct = {route_of(item, choices[0].scheme) for item in items[:_SCREENED]} - {None}
    return reading.read >= 3 or reading.read == len(items) == 2 or len(distinct) >= _SCREENED - 4


def _finalists(candidates: Iterable[Candidate], options: ReadOptions) -> list[Choice]:
    """The most promising choices, replayed in full, best first."""
    schemes = [scheme_named(options.coordinates)] if options.coordinates else SCHEMES
    screened, scores = [], {}
    for candidate in candidates:
        head = list(islice(next(iter(candidate.lists()), ()), _SCREENED))
        for scheme in schemes:
            if scheme.size in candidate.sizes and any(route_of(item, scheme) for item in head[:2]):
                routes = tuple(route_of(item, scheme) for item in head)
                if routes not in scores:
                    read = best_reading(routes, options.tags).read
                    scores[routes] = (read, len(set(routes) - {None}))
                screened.append((scores[routes], candidate, scheme))
    # A first move or so fits many readings by chance; then the most holes on the board decides.
    most = max((score[0] for score, _, _ in screened), default=0)
    screened.sort(
        key=lambda entry: (
            (entry[0][0] < most, schemes.index(entry[2])) if most > 1 else (0, -entry[0][1])
        )
    )
    choices: list[Choice] = []
    seen = set()
    for score, candidate, scheme in screened:
        if len(choices) == _MOST_FINALISTS or (score[0] < most and most > 1):
            break
        lists = [found for items in candidate.lists() if (found := list(items))]
        key = (scheme.name, tuple(item.numbers for items in lists for item in items))
        if key not in seen:
            seen.add(key)
            choices.append(_choice(scheme, lists, options))
    return sorted(choices, key=lambda choice: choice.merit, reverse=True) if most > 1 else choices


def _choice(scheme: Scheme, lists: list[list[Item]], options: ReadOptions) -> Choice:
    games = [game for items in lists for game in _games_in(items, scheme, options)]
    return Choice(scheme, lists, games)


def _games_in(
    items: list[Item], scheme: Scheme, options: ReadOptions
) -> Iterator[tuple[list[Item], Reading]]:
    """One game, or several where the moves start again from the opening."""
    routes = [route_of(item, scheme) for item in items]
    at = 0
    while at < len(items):
        reading = best_reading(routes[at : at + _MOST_MOVES], options.tags)
        end = at + reading.read
        opening = routes[end : end + _LEAST_NEW_GAME]
        least = 2 if reading.is_over else _LEAST_NEW_GAME
        is_followed = len(opening) >= least and best_reading(opening, options.tags).read == len(
            opening
        )
        if not reading.read or not is_followed:
            end = len(items)
        yield items[at:end], reading
        at = end
