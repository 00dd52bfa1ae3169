"""The general reader: the chosen reading made into records, with a word on what was chosen."""

from collections.abc import Sequence

from starnotation.checking.check import check
from starnotation.checking.rule_tags import tags_for
from starnotation.editing.compose import add_result_reached
from starnotation.formats.move_lists import choosing, in_json
from starnotation.formats.move_lists.candidates import Item
from starnotation.formats.move_lists.readings import Reading, route_of
from starnotation.formats.move_lists.schemes import Scheme
from starnotation.formats.options import ReadOptions
from starnotation.notation.places import Places
from starnotation.notation.window import Window
from starnotation.problems import Problem, Span, counted, listed, shortened
from starnotation.record import Game, Source, WrittenMove

MOST_CHARACTERS = 8 * 1024 * 1024


def read_move_lists(window: Window, file: str, options: ReadOptions, otherwise: str) -> list[Game]:
    """The games; none if this is unlikely to be a move list, and could be read `otherwise`."""
    insist = otherwise == "moves"
    if window.reaches(MOST_CHARACTERS):
        problem = Problem("too-large", "a move list is read whole, up to 8 MiB", Span(1, 1))
        return [Game.unreadable(Source(file), problem)] if insist else []
    whole = Source(file, text=window.text, format="moves")
    places, text = Places(whole), window.folded
    if values := in_json.parse_values(text):
        found = choosing.in_values(values, options)
    elif otherwise != "text" and in_json.is_cut_short(window.text):
        end = len(text.rstrip())
        message = "the JSON ends before its brackets are closed; the file may be cut short"
        return [Game.unreadable(whole, Problem("bad-json", message, places.span(end - 1, end)))]
    else:
        # Text with hole names is the notation's to judge, unless the user has said otherwise.
        ways = (choosing.in_text(text, options, by_name) for by_name in (False, True)[: 1 + insist])
        found = max(ways, key=lambda way: way.choices[0].merit if way.choices else ())
    if not found.choices or not (insist or choosing.is_likely(found.choices)):
        return [Game.absent(file, "no list of moves was found in it")] if insist else []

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
