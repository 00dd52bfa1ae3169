"""The general reader: the candidate and scheme that replay furthest, made into records."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.rule_tags import tags_for
from starnotation.editing.compose import add_result_reached
from starnotation.formats.move_lists import in_json, in_lines
from starnotation.formats.move_lists.candidates import Candidate, Item
from starnotation.formats.move_lists.readings import Reading, best_reading, route_of
from starnotation.formats.move_lists.schemes import SCHEMES, Scheme, scheme_named
from starnotation.formats.options import ReadOptions
from starnotation.notation.places import Places
from starnotation.notation.window import Window
from starnotation.problems import Problem, Span, counted, listed, shortened
from starnotation.record import Game, Source, WrittenMove

MOST_CHARACTERS = 8 * 1024 * 1024
_SCREENED = 24  # moves by which candidates are first compared
_MOST_FINALISTS = 12
_LEAST_NEW_GAME = 8
_MOST_MOVES = 100_000


class _Choice(NamedTuple):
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
    def ends(self) -> list[tuple[str, ...]]:
        return [route[:1] + route[-1:] for _, reading in self.games for route, _ in reading.moves]


def read_move_lists(window: Window, file: str, options: ReadOptions, insist: bool) -> list[Game]:
    """The games. Unless it must `insist`, none if nothing here is likely to be a move list."""
    if window.reaches(MOST_CHARACTERS):
        problem = Problem("too-large", "a move list is read whole, up to 8 MiB", Span(1, 1))
        return [Game.unreadable(Source(file), problem)] if insist else []
    choices = _choices(window.folded, options, insist)
    if not choices or not (insist or _is_likely(choices)):
        return [Game.absent(file, "no list of moves was found in it")] if insist else []
    best = choices[0]
    rivals = {
        other.scheme.name
        for other in choices[1:]
        if other.merit == best.merit and other.ends != best.ends and not _is_mirror(other, best)
    }
    whole = Source(file, text=window.text, format="moves")
    places = Places(whole)
    games = [
        _game(whole, places, number, best.scheme, *game, options)
        for number, game in enumerate(best.games, 1)
    ]
    if rivals := rivals - {best.scheme.name}:
        fit = f"{listed(sorted(rivals), 'and')} would fit as well"
        games[0].notes.append(f"{fit}; --coordinates settles which")
    window.advance(len(window.text))
    return games


def _choices(text: str, options: ReadOptions, insist: bool) -> list[_Choice]:
    if values := in_json.parse_values(text):
        return _finalists(in_json.json_candidates(values), options)
    if in_json.is_cut_short(text):
        return []  # what is left of it is no whole game
    # Text with hole names is the notation's to judge, unless the user has said otherwise.
    readings = (_in_lines(text, options, by_name) for by_name in (False, True)[: 1 + insist])
    return max(readings, key=lambda choices: choices[0].merit if choices else ())


def _in_lines(text: str, options: ReadOptions, by_name: bool) -> list[_Choice]:
    lines = in_lines.lines_of(text, by_name)
    choices = _finalists(in_lines.line_candidates(lines), options)
    if choices and (missed := in_lines.unread_look_alikes(lines, choices[0].lists[0])):
        items = sorted(choices[0].lists[0] + missed, key=lambda item: item.start)
        choices[0] = _choice(choices[0].scheme, [items], options)
    return choices


def _is_mirror(one: _Choice, other: _Choice) -> bool:
    return one.scheme.name == f"{other.scheme.name}-swapped" and "axial" in one.scheme.name


def _is_likely(choices: list[_Choice]) -> bool:
    """Whether the best choice is more than a chance run of numbers."""
    if not choices:
        return False
    items, reading = choices[0].games[0]
    distinct = {route_of(item, choices[0].scheme) for item in items[:_SCREENED]} - {None}
    return reading.read >= 3 or reading.read == len(items) == 2 or len(distinct) >= _SCREENED - 4


def _finalists(candidates: Iterable[Candidate], options: ReadOptions) -> list[_Choice]:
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
    most = max((score[0] for score, _, _ in screened), default=0)
    screened.sort(
        key=lambda entry: (
            (entry[0][0] < most, schemes.index(entry[2])) if most > 1 else (0, -entry[0][1])
        )
    )
    choices: list[_Choice] = []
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


def _choice(scheme: Scheme, lists: list[list[Item]], options: ReadOptions) -> _Choice:
    games = [game for items in lists for game in _games_in(items, scheme, options)]
    return _Choice(scheme, lists, games)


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


def _game(
    whole: Source,
    places: Places,
    number: int,
    scheme: Scheme,
    items: Sequence[Item],
    reading: Reading,
    options: ReadOptions,
) -> Game:
    spans = [places.span(item.start, item.end) for item in items]
    shown = items[: reading.read + 1]
    start = max(whole.text.rfind("\n", 0, shown[0].start) + 1, shown[0].start - 200)
    end = shown[-1].end + len(whole.text[shown[-1].end :][:200].partition("\n")[0])
    first = places.span(start, start)
    source = Source(whole.file, number, first.line, first.column, whole.text[start:end], "moves")
    game = Game(source=source)
    worked_out = {k: v for k, v in tags_for(reading.rules).items() if k not in options.tags}
    for name, value in {**worked_out, **options.tags}.items():
        game.set_tag(name, value)
    game.moves = [WrittenMove(route, span=spans[index]) for route, index in reading.moves]

    how = scheme.described + "".join(f', [{name} "{value}"]' for name, value in worked_out.items())
    how += ", with a line for each hop" if reading.joined else ""
    if reading.read == len(items):
        game.notes.append(f"read as a move list in {how}")
        add_result_reached(game)
        return game
    span, item = spans[reading.read], items[reading.read]
    game.notes.append(
        f"no reading replays to the end; the best is {how}, which fails on line {span.line}, "
        f"after {reading.read:,} of {counted(len(items), 'move')}"
    )
    game.whole = False
    typed = shortened(" ".join(whole.text[item.start : item.end].split()))
    if route := route_of(item, scheme):
        game.moves.append(WrittenMove(route, span=span))
    elif len(item.numbers) >= 2 * scheme.size and not len(item.numbers) % scheme.size:
        message = f'"{typed}" names a place that is no hole in {scheme.name} coordinates'
        game.problems.append(Problem("no-such-hole", message, span))
    else:
        game.problems.append(Problem("syntax", f'"{typed}" is not a whole move', span))
    if not game.problems and check(game).valid:
        game.problems.append(
            Problem("syntax", f'"{typed}" does not go on from the last move', span)
        )
    return game
