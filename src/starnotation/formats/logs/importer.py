"""Import a log's games, using the options that the caller states and guessing the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from starnotation.checking.check import check
from starnotation.formats.logs import json_scanner, ranking
from starnotation.formats.logs.coordinates import NAMED, SCHEMES, Scheme, scheme_named
from starnotation.formats.logs.game_builder import GameBuilder
from starnotation.formats.logs.hole_names import NUMBERS, by_name
from starnotation.formats.logs.json_log import JsonLog
from starnotation.formats.logs.keyed_json import KeyedLog, NoSuchKey
from starnotation.formats.logs.metadata import metadata_per_game
from starnotation.formats.logs.no_game import (
    help_with_options,
    no_game,
    suits_other_reader,
)
from starnotation.formats.logs.ranking import (
    MIN_MOVES,
    SCREENING_MOVES,
    Choice,
    MoveList,
    SearchableLog,
)
from starnotation.formats.logs.regex_log import read_matches
from starnotation.formats.logs.rows import MAX_UNSAMPLED_SIZE, Extractor, LoggedMove, Offsets, Table
from starnotation.formats.logs.rule_inference import RuleFitter
from starnotation.formats.logs.text_log import TextLog
from starnotation.formats.logs.unread_moves import UnreadMoves, unread_list
from starnotation.formats.reading import ReadOptions
from starnotation.notation.source import Places, Window
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import Game, Source

MAX_CHARACTERS = 8 * 1024 * 1024
_HEAD_OF_CUT_JSON = 1 << 20
_TOO_LARGE = "a move list is read whole, up to 8 MiB; with --match REGEX it can be of any size"


def read_move_lists(
    window: Window, file: str, options: ReadOptions, otherwise: str = "moves"
) -> Iterable[Game]:
    """Return the log's games, or nothing if the text is better read in the format `otherwise`."""
    if options.match:
        return read_matches(window, file, options)
    is_cut = window.reaches(MAX_CHARACTERS)
    text = window.folded
    if is_cut and text.lstrip().startswith(("[", "{")):
        head = json_scanner.with_brackets_closed(text[:_HEAD_OF_CUT_JSON])
        text = head if json_scanner.values_in(head) else text
    whole = Source(file, text=window.text, format="moves")
    # Parse the original text as JSON if possible, so that strings keep their full-width signs.
    values = json_scanner.values_in(text if is_cut else window.text)
    text = window.text if values and not is_cut else text
    values = values or (None if text is window.text else json_scanner.values_in(text))
    if not values and not is_cut and otherwise != "text" and json_scanner.is_cut_short(window.text):
        end = len(text.rstrip())
        message = "the JSON ends before its brackets are closed; the file may be cut short"
        problem = Problem("bad-json", message, Places(whole).span(end - 1, end))
        return [Game.unreadable(whole, problem)]
    try:
        choices = _best_guess(text, values, options, is_asked_for=otherwise == "moves")
    except NoSuchKey as error:
        return [Game.absent(file, str(error))]
    if not choices:
        if suits_other_reader(otherwise, text, values):
            return []
        advice = JsonLog.advice if values else TextLog.advice
        if otherwise == "text":
            advice += "; a log with our names for holes needs --from moves"
        return [no_game(file, text, advice)]
    if is_cut:
        return [Game.unreadable(Source(file), Problem("too-large", _TOO_LARGE, Span(1, 1)))]
    games = _games(whole, choices, options)
    if not choices[0].quality[0] and not any(check(game).moves for game in games):
        games = [_nothing_replays(whole, choices[0], options)]
    window.advance(len(window.text))
    return games


def _best_guess(
    text: str, values: list[Offsets] | None, options: ReadOptions, is_asked_for: bool
) -> list[Choice]:
    """Return the readings, best first, or nothing if even the best is likely to be chance."""
    if options.keys and not values:
        raise NoSuchKey("a key names a place in JSON, and this is no JSON")
    namings = [by_name(tuple(options.holes))] if options.holes else [NUMBERS]
    # Text that uses our hole names goes to the notation's parser, unless --from moves is given.
    if not options.holes and (is_asked_for or values) and by_name().in_text.search(text):
        namings.append(by_name())
    best: list[Choice] = []
    for naming in namings:
        log: SearchableLog
        if values and options.keys:
            log = KeyedLog(text, naming, values, options.keys)
        else:
            log = JsonLog(text, naming, values) if values else TextLog(text, naming)
        found = _choices(log, options)
        if found and (not best or found[0].quality > best[0].quality):
            best = found
        if best and best[0].quality[0] >= SCREENING_MOVES:
            break
    is_stated = options.coordinates or options.keys or options.holes
    # Among very many numbers, a few moves fit by chance.
    least = MIN_MOVES if len(text) > MAX_UNSAMPLED_SIZE else 1 if is_asked_for else 2
    is_kept = best and ((is_stated and least == 1) or ranking.is_likely(best[0], least))
    return best if is_kept else []


def _choices(log: SearchableLog, options: ReadOptions) -> list[Choice]:
    """Rank the readings. Screening uses the longest game, so retry without it if that fails."""
    found = ranking.choices(log.candidates(), _schemes(log, options), options.tags)
    least = found[0].quality[:2] if found else (0, False)
    if not log.has_several_tables or (least[0] >= MIN_MOVES and least[1]):
        return found
    log.skips_longest_table = True
    others = ranking.choices(log.candidates(), _schemes(log, options), options.tags)
    log.skips_longest_table = False
    is_better = others and others[0].quality[0] >= MIN_MOVES and others[0].quality[:2] > least
    return others if is_better else found


def _schemes(log: SearchableLog, options: ReadOptions) -> Sequence[Scheme]:
    if log.naming.is_by_name:
        return [NAMED]
    return [scheme_named(options.coordinates)] if options.coordinates else SCHEMES


def _games(whole: Source, choices: list[Choice], options: ReadOptions) -> list[Game]:
    chosen, scheme, _ = choices[0]
    log = chosen.log
    extractor, tables = log.full_tables(chosen, partial(_is_a_game, choices[0], options))
    builder = GameBuilder(whole, scheme, options.tags, log.advice)
    games: list[Game] = []
    covered, known = [], set()
    for table, is_a_list in _labelled_tables(log, extractor, tables, chosen.is_split):
        move_list = MoveList.of(log.items(extractor, table), scheme, options.tags)
        if move_list.items:
            all_metadata = metadata_per_game(log, extractor, table, move_list)
            finder = UnreadMoves(log, extractor, table, scheme)
            for part, metadata in zip(move_list.parts, all_metadata, strict=True):
                games.append(builder.game(move_list, part, metadata))
                if unread := finder.after(move_list, part):
                    _report_unread_moves(games[-1], builder, unread, log.advice)
            starts = [item.start for item in move_list.items]
            covered.append(range(min(starts), max(starts) + 1))
            known |= {*move_list.routes}
        elif is_a_list:
            start = table.rows[0][0] if table.rows else covered[-1].stop if covered else 0
            games.append(builder.without_moves(start, table.facts, _is_empty(table)))
    for number, game in enumerate(games, 1):
        game.source.number = number
    if games[0].whole:
        _report_rival_schemes(games[0], choices)
    if log.left_out:
        names = listed([f'"{shortened(name)}"' for name in islice(log.left_out, 8)], "and")
        games[0].notes.append(f"left out, as they hold no one fact of a game: {names}")
    ends = {route[:1] + route[-1:] for route in known if route}
    _report_unread_list(games[-1], log, builder, options, covered, ends)
    return games


def _nothing_replays(whole: Source, choice: Choice, options: ReadOptions) -> Game:
    advice, move_list = choice.candidate.log.advice, choice.move_lists[0]
    builder = GameBuilder(whole, choice.scheme, options.tags, advice)
    guess = builder.best_guess(move_list.items, move_list.parts[0])
    reason = f"no move in it replays; the best guess is {guess}"
    return Game.absent(whole.file, reason, help_with_options(advice))


def _is_a_game(choice: Choice, options: ReadOptions, table: Table) -> bool:
    items = islice(choice.candidate.log.items(choice.candidate.extractor, table), MIN_MOVES)
    routes = [choice.scheme[item.numbers] for item in items]
    return len(routes) > 1 and RuleFitter(routes, options.tags).likeliest(0).read == len(routes)


def _labelled_tables(
    log: SearchableLog, extractor: Extractor, tables: list[Table], is_split: bool
) -> Iterator[tuple[Table, bool]]:
    """Yield each table, and whether it must be a game.

    A game label alone does not prove that, because a line of totals can have one too.
    """
    for table in tables:
        split = log.split_by_label([table]) if is_split else [table]
        with_moves = (one for one in split if any(extractor[shape] for _, shape in one.rows))
        openers = {one.rows[0][1].kind for one in with_moves if one.rows[0][1].label}
        for one in split:
            yield (
                one,
                len(split) == 1 or (bool(one.rows[0][1].label) and one.rows[0][1].kind in openers),
            )


def _is_empty(table: Table) -> bool:
    """Whether the table has no rows, or only a heading and text without numbers."""
    shapes = [shape for _, shape in table.rows]
    is_headed = bool(shapes) and bool(shapes[0].label) and not shapes[0].named
    return not shapes or (is_headed and not any(re.search("[0-9]", one.text) for one in shapes[1:]))


def _report_rival_schemes(game: Game, choices: list[Choice]) -> None:
    """Name the other coordinate schemes that fit as well but give a different game."""
    best, *others = choices
    equal = [o for o in others if o.quality == best.quality and o.scheme is not best.scheme]
    rivals = [o for o in equal if o.games != best.games and not _is_mirror(o.scheme, best.scheme)]
    if not rivals:
        return
    names = listed(sorted({rival.scheme.name for rival in rivals}), "and")
    message = f"{names} would fit as well; --coordinates settles which"
    # Do not warn of plain hole numbers, of a scheme that only rotates the board, or of one that
    # needs different seats.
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
    return choice.move_lists[0].parts[0].reading.rules.seats


def _report_unread_list(
    last: Game,
    log: SearchableLog,
    builder: GameBuilder,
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
        rest := unread_list(others, schemes, options.tags, covered if is_json else [stretch], known)
    ):
        return
    span = builder.places.span(rest.first.start, rest.first.end)
    message = f"this reading leaves out what look like moves, from line {span.line}"
    # JSON often has a short list of other moves beside the game, such as a planned line.
    if is_json and not rest.is_a_game and 2 * rest.size < len(last.moves):
        last.notes.append(f"{message}; {log.advice}")
        return
    advice = "--key PATH, given for each list, joins them" if is_json else log.advice
    last.problems.append(Problem("syntax", message, span, help=advice))
    _widen(last.source, builder, rest.first.end, span)


def _report_unread_moves(
    game: Game, builder: GameBuilder, unread: list[LoggedMove], advice: str
) -> None:
    """Warn of one unread move, which may be chance. Several are an error."""
    span = builder.places.span(unread[0].start, unread[0].end)
    if len(unread) > 1:
        message = f"the reading is a guess, and leaves out what look like moves on line {span.line}"
        game.problems = [Problem("syntax", message, span, help=help_with_options(advice))]
        game.whole = False
    else:
        message = "this could be a further move, but is not written like the others; it is left out"
        game.problems.append(Problem("guessed", message, span, help=advice))
    _widen(game.source, builder, unread[0].end, span)


def _widen(source: Source, builder: GameBuilder, end: int, span: Span) -> None:
    """Extend a game's source text to include a problem that lies outside it."""
    places, text = builder.places, builder.text
    own = places.offset(Span(source.line, source.column))
    start, stop = min(own, max(0, places.offset(span) - 80)), max(own + len(source.text), end + 80)
    source.line, source.column, _ = places.span(start, start)
    source.text = text[start:stop]
