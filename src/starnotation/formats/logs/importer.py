"""The general reader: from a log to its games, by what the caller states and the best guess."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from starnotation.checking.check import check
from starnotation.formats.logs import json_spans, ranking
from starnotation.formats.logs.coordinates import NAMED, SCHEMES, Scheme, scheme_named
from starnotation.formats.logs.game_builder import Recorder
from starnotation.formats.logs.hole_names import NUMBERS, by_name
from starnotation.formats.logs.json_log import JsonLog
from starnotation.formats.logs.keyed_json import KeyedLog, NoSuchKey
from starnotation.formats.logs.metadata import beside_each
from starnotation.formats.logs.no_game import (
    help_with_options,
    no_game,
    other_reader_may_do,
)
from starnotation.formats.logs.ranking import (
    LEAST_MOVES,
    SCREENED,
    Choice,
    Guesswork,
    Listing,
)
from starnotation.formats.logs.regex_log import read_matches
from starnotation.formats.logs.rows import MOST_TRIED_WHOLE, Item, Place, Table, Way
from starnotation.formats.logs.rule_inference import Fitter
from starnotation.formats.logs.text_log import LinesLog
from starnotation.formats.logs.unread_moves import left_over, unread_moves
from starnotation.formats.read_options import ReadOptions
from starnotation.notation.source import Places, Window
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import Game, Source

MOST_CHARACTERS = 8 * 1024 * 1024
_HEAD_OF_CUT_JSON = 1 << 20
_TOO_LARGE = "a move list is read whole, up to 8 MiB; with --match REGEX it can be of any size"


def read_move_lists(
    window: Window, file: str, options: ReadOptions, otherwise: str = "moves"
) -> Iterable[Game]:
    """The games; none if this is unlikely to be a move list, and could be read `otherwise`."""
    if options.match:
        return read_matches(window, file, options)
    is_cut = window.reaches(MOST_CHARACTERS)
    text = window.folded
    if is_cut and text.lstrip().startswith(("[", "{")):
        head = json_spans.closed(text[:_HEAD_OF_CUT_JSON])
        text = head if json_spans.values_in(head) else text
    whole = Source(file, text=window.text, format="moves")
    # Full-width signs in a string must stay text, so JSON is read as it is typed if it can be.
    values = json_spans.values_in(text if is_cut else window.text)
    text = window.text if values and not is_cut else text
    values = values or (None if text is window.text else json_spans.values_in(text))
    if not values and not is_cut and otherwise != "text" and json_spans.is_cut_short(window.text):
        end = len(text.rstrip())
        message = "the JSON ends before its brackets are closed; the file may be cut short"
        problem = Problem("bad-json", message, Places(whole).span(end - 1, end))
        return [Game.unreadable(whole, problem)]
    try:
        choices = _best_guess(text, values, options, is_asked_for=otherwise == "moves")
    except NoSuchKey as error:
        return [Game.absent(file, str(error))]
    if not choices:
        if other_reader_may_do(otherwise, text, values):
            return []
        advice = JsonLog.advice if values else LinesLog.advice
        if otherwise == "text":
            advice += "; a log with our names for holes needs --from moves"
        return [no_game(file, text, advice)]
    if is_cut:
        return [Game.unreadable(Source(file), Problem("too-large", _TOO_LARGE, Span(1, 1)))]
    games = _games(whole, choices, options)
    if not choices[0].merit[0] and not any(check(game).moves for game in games):
        games = [_nothing_replays(whole, choices[0], options)]
    window.advance(len(window.text))
    return games


def _best_guess(
    text: str, values: list[Place] | None, options: ReadOptions, is_asked_for: bool
) -> list[Choice]:
    """The choices, best first; none if even the best is likely to be chance."""
    if options.keys and not values:
        raise NoSuchKey("a key names a place in JSON, and this is no JSON")
    namings = [by_name(tuple(options.holes))] if options.holes else [NUMBERS]
    # Text with our names for holes is the notation's to judge, unless the user has said otherwise.
    if not options.holes and (is_asked_for or values) and by_name().in_text.search(text):
        namings.append(by_name())
    best: list[Choice] = []
    for naming in namings:
        log: Guesswork
        if values and options.keys:
            log = KeyedLog(text, naming, values, options.keys)
        else:
            log = JsonLog(text, naming, values) if values else LinesLog(text, naming)
        found = _choices(log, options)
        if found and (not best or found[0].merit > best[0].merit):
            best = found
        if best and best[0].merit[0] >= SCREENED:
            break
    is_stated = options.coordinates or options.keys or options.holes
    # Among very many numbers, a few moves fit by chance.
    least = LEAST_MOVES if len(text) > MOST_TRIED_WHOLE else 1 if is_asked_for else 2
    is_kept = best and ((is_stated and least == 1) or ranking.is_likely(best[0], least))
    return best if is_kept else []


def _choices(log: Guesswork, options: ReadOptions) -> list[Choice]:
    """Ways are screened on the longest game, which may be the one that cannot be read."""
    found = ranking.choices(log.candidates(), _schemes(log, options), options.tags)
    least = found[0].merit[:2] if found else (0, False)
    if not log.has_several_tables or (least[0] >= LEAST_MOVES and least[1]):
        return found
    log.spares_the_longest = True
    others = ranking.choices(log.candidates(), _schemes(log, options), options.tags)
    log.spares_the_longest = False
    is_better = others and others[0].merit[0] >= LEAST_MOVES and others[0].merit[:2] > least
    return others if is_better else found


def _schemes(log: Guesswork, options: ReadOptions) -> Sequence[Scheme]:
    if log.naming.is_by_name:
        return [NAMED]
    return [scheme_named(options.coordinates)] if options.coordinates else SCHEMES


def _games(whole: Source, choices: list[Choice], options: ReadOptions) -> list[Game]:
    chosen, scheme, _ = choices[0]
    log = chosen.log
    way, tables = log.whole(chosen, partial(_is_a_game, choices[0], options))
    recorder = Recorder(whole, scheme, options.tags, log.advice)
    games: list[Game] = []
    covered, known = [], set()
    for table, is_a_list in _labelled(log, way, tables, chosen.is_parted):
        listing = Listing.of(log.items(way, table), scheme, options.tags)
        if listing.items:
            besides = beside_each(log, way, table, listing)
            for part, beside in zip(listing.parts, besides, strict=True):
                games.append(recorder.game(listing, part, beside))
                if unread := unread_moves(log, table, listing, part, scheme):
                    _tell_of_unread_moves(games[-1], recorder, unread, log.advice)
            starts = [item.start for item in listing.items]
            covered.append(range(min(starts), max(starts) + 1))
            known |= {*listing.routes}
        elif is_a_list:
            start = table.rows[0][0] if table.rows else covered[-1].stop if covered else 0
            games.append(recorder.without_moves(start, table.facts, _is_empty(table)))
    for number, game in enumerate(games, 1):
        game.source.number = number
    if games[0].whole:
        _tell_of_rivals(games[0], choices)
    if log.left_out:
        names = listed([f'"{shortened(name)}"' for name in islice(log.left_out, 8)], "and")
        games[0].notes.append(f"left out, as they hold no one fact of a game: {names}")
    ends = {route[:1] + route[-1:] for route in known if route}
    _tell_of_the_rest(games[-1], log, recorder, options, covered, ends)
    return games


def _nothing_replays(whole: Source, choice: Choice, options: ReadOptions) -> Game:
    advice, listing = choice.candidate.log.advice, choice.listings[0]
    recorder = Recorder(whole, choice.scheme, options.tags, advice)
    guess = recorder.best_guess(listing.items, listing.parts[0])
    reason = f"no move in it replays; the best guess is {guess}"
    return Game.absent(whole.file, reason, help_with_options(advice))


def _is_a_game(choice: Choice, options: ReadOptions, table: Table) -> bool:
    items = islice(choice.candidate.log.items(choice.candidate.way, table), LEAST_MOVES)
    routes = [choice.scheme[item.numbers] for item in items]
    return len(routes) > 1 and Fitter(routes, options.tags).likeliest(0).read == len(routes)


def _labelled(
    log: Guesswork, way: Way, tables: list[Table], is_parted: bool
) -> Iterator[tuple[Table, bool]]:
    """Each table, and whether it must be a game: a label may also stand on a line of totals."""
    for table in tables:
        parted = log.parted([table]) if is_parted else [table]
        with_moves = (one for one in parted if any(way[shape] for _, shape in one.rows))
        openers = {one.rows[0][1].kind for one in with_moves if one.rows[0][1].label}
        for one in parted:
            yield (
                one,
                len(parted) == 1 or (bool(one.rows[0][1].label) and one.rows[0][1].kind in openers),
            )


def _is_empty(table: Table) -> bool:
    """With no rows, or only a heading and words."""
    shapes = [shape for _, shape in table.rows]
    is_headed = bool(shapes) and bool(shapes[0].label) and not shapes[0].named
    return not shapes or (is_headed and not any(re.search("[0-9]", one.text) for one in shapes[1:]))


def _tell_of_rivals(game: Game, choices: list[Choice]) -> None:
    """Other schemes that fit as well, and give another game."""
    best, *others = choices
    equal = [o for o in others if o.merit == best.merit and o.scheme is not best.scheme]
    rivals = [o for o in equal if o.games != best.games and not _is_mirror(o.scheme, best.scheme)]
    if not rivals:
        return
    names = listed(sorted({rival.scheme.name for rival in rivals}), "and")
    message = f"{names} would fit as well; --coordinates settles which"
    # Plain hole numbers are no guess. A scheme with the same points only turns the board, and a
    # rarer table is no real rival.
    is_in_doubt = best.scheme is not SCHEMES[0] and any(
        rival.scheme.holes.keys() != best.scheme.holes.keys() and _seats(rival) == _seats(best)
        for rival in rivals
    )
    if is_in_doubt:
        game.problems.append(
            Problem("guessed", message, Span(game.source.line, game.source.column))
        )
    else:
        game.notes.append(message)


def _is_mirror(one: Scheme, other: Scheme) -> bool:
    return one.name == f"{other.name}-swapped" and one.holes.keys() == other.holes.keys()


def _seats(choice: Choice) -> tuple[str, ...]:
    return choice.listings[0].parts[0].reading.rules.seats


def _tell_of_the_rest(
    last: Game,
    log: Guesswork,
    recorder: Recorder,
    options: ReadOptions,
    covered: list[range],
    known: set[bytes],
) -> None:
    if not covered:
        return
    stretch = range(min(part.start for part in covered), max(part.stop for part in covered))
    is_json = isinstance(log, JsonLog)
    schemes = [NAMED] if log.naming.is_by_name else SCHEMES
    others = log.candidates(outside=stretch)
    if not (
        rest := left_over(others, schemes, options.tags, covered if is_json else [stretch], known)
    ):
        return
    span = recorder.places.span(rest.first.start, rest.first.end)
    message = f"this reading leaves out what look like moves, from line {span.line}"
    # JSON often has a short list of other moves beside the game, such as a planned line.
    if is_json and not rest.is_a_game and 2 * rest.size < len(last.movetext.line.routes):
        last.notes.append(f"{message}; {log.advice}")
        return
    advice = "--key PATH, given for each list, joins them" if is_json else log.advice
    last.problems.append(Problem("syntax", message, span, help=advice))
    _widen(last.source, recorder, rest.first.end, span)


def _tell_of_unread_moves(game: Game, recorder: Recorder, unread: list[Item], advice: str) -> None:
    """One may be chance, and gets a warning. More are an error, which outweighs other doubts."""
    span = recorder.places.span(unread[0].start, unread[0].end)
    if len(unread) > 1:
        message = f"the reading is a guess, and leaves out what look like moves on line {span.line}"
        game.problems = [Problem("syntax", message, span, help=help_with_options(advice))]
        game.whole = False
    else:
        message = "this could be a further move, but is not written like the others; it is left out"
        game.problems.append(Problem("guessed", message, span, help=advice))
    _widen(game.source, recorder, unread[0].end, span)


def _widen(source: Source, recorder: Recorder, end: int, span: Span) -> None:
    """Widen a game's text to take in a problem that stands outside it."""
    places, text = recorder.places, recorder.text
    own = places.offset(Span(source.line, source.column))
    start, stop = min(own, max(0, places.offset(span) - 80)), max(own + len(source.text), end + 80)
    source.line, source.column, _ = places.span(start, start)
    source.text = text[start:stop]
