"""The general reader: the chosen reading made into records, with a word on what was chosen."""

import re
from collections.abc import Sequence
from typing import Any

from starnotation.checking.check import check
from starnotation.checking.rule_tags import tags_for
from starnotation.editing.compose import add_result_reached
from starnotation.formats.move_lists import in_json, ranking
from starnotation.formats.move_lists.candidates import Item
from starnotation.formats.move_lists.fitting import Reading, route_of
from starnotation.formats.move_lists.sampling import sample_of
from starnotation.formats.move_lists.schemes import Scheme
from starnotation.formats.read_options import ReadOptions
from starnotation.notation.source import Places, Window
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import counted, listed, shortened
from starnotation.record.game import Game, Source
from starnotation.record.moves import WrittenMove

MOST_CHARACTERS = 8 * 1024 * 1024
_MOST_TRIED_WHOLE = 100_000
# Among very many numbers, a few moves fit by chance.
_LEAST_MOVES_IN_A_SAMPLE = 6
_NOTHING_FOUND = "no list of moves was found in it"
_SIGN_OF_OUR_JSON = re.compile(r'"(?:moves|tags|format)"\s*:')
_SIGN_OF_OUR_TEXT = re.compile(r'(?i)\[ *\w+ *["“]|\b[a-y][0-9]{1,2} ?[-=>→x]+ ?[a-y][0-9]{1,2}\b')


def read_move_lists(
    window: Window, file: str, options: ReadOptions, otherwise: str = "moves"
) -> list[Game]:
    """The games; none if this is unlikely to be a move list, and could be read `otherwise`."""
    insist = otherwise == "moves"
    is_cut = window.reaches(MOST_CHARACTERS)
    text = window.folded
    if len(text) > _MOST_TRIED_WHOLE and not _starts_a_game(text, is_cut, options, insist):
        return [] if _may_be(otherwise, text) else [Game.absent(file, _NOTHING_FOUND)]
    if is_cut:
        message = "a move list is read whole, up to 8 MiB; split the file between its games"
        return [Game.unreadable(Source(file), Problem("too-large", message, Span(1, 1)))]
    whole = Source(file, text=window.text, format="moves")
    places, values = Places(whole), in_json.parse_values(text)
    if not values and otherwise != "text" and in_json.is_cut_short(window.text):
        end = len(text.rstrip())
        message = "the JSON ends before its brackets are closed; the file may be cut short"
        return [Game.unreadable(whole, Problem("bad-json", message, places.span(end - 1, end)))]
    found = _search(text, values, options, insist)
    if not found.choices or not (insist or ranking.is_likely(found.choices)):
        return [Game.absent(file, _NOTHING_FOUND)] if insist else []

    best = found.choices[0]
    games = [
        _game(whole, places, number, best.scheme, *game, options)
        for number, game in enumerate(best.games, 1)
    ]
    if rivals := found.rivals:
        games[0].notes.append(
            f"{listed(rivals, 'and')} would fit as well; --coordinates settles which"
        )
    if extra := found.left_over:
        span = places.span(extra[0].start, extra[0].end)
        message = f"this reading leaves out what look like moves, from line {span.line}"
        # JSON often has a short list of other moves beside the game, such as a planned line.
        if values and len(extra) < len(best.ends):
            games[-1].notes.append(message)
        else:
            games[-1].problems.append(Problem("syntax", message, span))
    window.advance(len(window.text))
    return games


def _search(
    text: str, values: list[Any] | None, options: ReadOptions, insist: bool
) -> ranking.Found:
    if values:
        return ranking.in_values(values, options)
    # Text with hole names is the notation's to judge, unless the user has said otherwise.
    ways = [ranking.in_text(text, options, by_name=False)]
    if insist:
        ways.append(ranking.in_text(text, options, by_name=True))
    return max(ways, key=lambda way: way.choices[0].merit if way.choices else ())


def _starts_a_game(text: str, is_cut: bool, options: ReadOptions, insist: bool) -> bool:
    sample = sample_of(text, is_cut=is_cut)
    choices = _search(sample, in_json.parse_values(sample), options, insist).choices
    if options.coordinates:
        return ranking.is_likely(choices)
    readings = (reading for choice in choices for _, reading in choice.games)
    return any(reading.read >= _LEAST_MOVES_IN_A_SAMPLE for reading in readings)


def _may_be(other_format: str, text: str) -> bool:
    """Whether its reader could find a game, rather than an error in every row."""
    if other_format == "json":
        return bool(_SIGN_OF_OUR_JSON.search(text))
    is_numbers = 10 * sum(map(text.count, "0123456789")) > len(text)
    return other_format == "text" and (not is_numbers or bool(_SIGN_OF_OUR_TEXT.search(text)))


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
