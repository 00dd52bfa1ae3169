"""Choose the reading of a log and make records of its games, or say why not.

A refusal names no cause, because a damaged log, a wrong reading and a game under other rules look
alike. It gives the options of the likeliest reading instead, for the user to correct.
"""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise, takewhile
from json import JSONDecodeError, JSONDecoder
from operator import attrgetter

from starnotation.checking import seating
from starnotation.checking.check import check
from starnotation.checking.tags import tags_for, written_value
from starnotation.editing.compose import add_result_reached
from starnotation.formats.logs.coordinates import (
    NUMBER,
    SCHEMES,
    by_name,
    is_whole,
    route_in,
    scheme_named,
)
from starnotation.formats.logs.replay import Games, Play, replay
from starnotation.formats.logs.rows import (
    NOISE,
    JsonLog,
    Listing,
    Row,
    Rows,
    Unreadable,
    streamed_lines,
    text_listing,
)
from starnotation.formats.logs.shapes import (
    LONGEST_LINE,
    RESULTS,
    STREAMED_SAMPLE,
    Entry,
    Trial,
    kind_of,
    pattern_of,
    tables_in,
    trials,
    whole_row,
)
from starnotation.formats.metadata_tags import player_tags, tag_name_for, tag_value_for
from starnotation.formats.reading import ReadOptions, cut_short
from starnotation.formats.registry import INDENT_OF_JSON, STARTS_LIKE_JSON, without_log_noise
from starnotation.notation.source import Window
from starnotation.problems.problem import NOWHERE, Problem, Span
from starnotation.problems.wording import counted, listed, shortened
from starnotation.record.game import Game, Source, Tag
from starnotation.record.moves import plain_move
from starnotation.rules.move import route_text
from starnotation.rules.results import describe_outcome
from starnotation.rules.ruleset import DEFAULT_RULES, MAX_MOVE_LIMIT

_MAX_CHARACTERS = 8 * 1024 * 1024
_MOVES_COMPARED, _HOLES_TRIED = 40, 6
_OPTIONS = (
    "--match REGEX or --key PATH says where the moves are, and --coordinates or --holes what holes "
    'are. --tag Seats="...", --tag Passes=free and --tag Setup="..." state the game. We read only '
    "the star board of 121 holes, with 10 or 15 pieces a seat that stay on it"
)
# With this in it, a file in which no log is found is left to the reader of that format.
_SIGN_OF = {
    "json": r"""(?x) \A\W*\Z | "(?:tags|format)"\s*:
        | "moves"\s*:(?!\s*\[\s*(?:[\[0-9]|\{(?![^{}]*"route")))  # unless they are numbers""",
    "text": r"""(?imx)
        ^[ \t,;"]*(?:
            \[\ *[^\W\d][\w.-]*(?:[^\]\n]*["“”'=]|[^\]\n]*\]?[ \t,;"]*$)  # a tag, however mistyped
          | [0-9]+[.)…](?![0-9]) | [0-9]*[ \t,;]*pas+\b                   # a round, a pass
          | \{ | \((?!\ *-?[0-9]+\ *,)                                    # a comment, a variation
          | [*½⅓¼⅕⅙] | draw\b | 1/2                                       # a result
          | [01](?:/[2-6]|\.5)?\ *[-:]\ *[01](?![0-9]|[.:,][0-9]) )
        | (?<!\w)[^\W\d_][0-9]{1,2}\ ?(?:[-=>→]|x?[^\W\d_][0-9])          # a move
        | \A(?![\s\S]*^\W*[0-9]) [\s\S]* \bresult\W+[01½]                 # sheets with no moves""",
}
# Rows that change the game, though they have no move.
_CORRECTION = r"""(?ix)
    \bundo(?:es|ne)?\b | \bt(?:akes?|aken|ook)\ ?back\b | (?:^\W*|\bmove\b.*)rejected
    | ^\W*(?:[0-9]+-[a-z]{3}|[a-z]{3}-[0-9]+)\W*$  # a move that a spreadsheet took for a date"""
_LOST_TURN = r"""
    | (?:los(?:es|t)|miss(?:es|ed)|skip(?:s|ped)?)\ (?:\w+\ )?turn
    | turn\ (?:\w+\ )?(?:lost|skipped)
    | (?:^\W*|\b(?:player|seat|turn|move|blue|coral|green|yellow|purple|white|red)\b.{0,30})
      \b(?:pass(?:es|ed)?|skip(?:s|ped)?)\W*$"""
# The replay gives these values again, so dropping them loses nothing.
_REDUNDANT_KEY = re.compile(
    r"""(?ix) (?: type|event|kind|action|ply|turn|move|n|no|\#|round|index|step
                | seat|side|colou?r|hops|from|to|cells )
    (?: [ _-]? (?:id|no|number|index|[0-9]+) )*"""
)
_ANNOTATION_KEY = re.compile(r"(?i)mark|comments?|notes?")
_PLAYER_KEY = re.compile(r"(?i)player(?:[ _-]?name)?|name")
_BOARD_OR_LIST = re.compile(r"\[|\{.{200}|(?:-?[0-9.]+, ){6}")


def read_move_lists(
    window: Window, file: str, options: ReadOptions, otherwise: str = "moves"
) -> Iterable[Game]:
    """Return the log's games, or nothing if the text is better read in the format `otherwise`."""
    refusal = Game.absent(file, "it has no list of moves that we can read", _OPTIONS)
    found: list[Trial] = []
    try:
        if options.match:
            lines = streamed_lines(window)
            pattern, _ = pattern_of(options.match)
            head = [*islice((row for row in lines if pattern.search(row.text)), STREAMED_SAMPLE)]
            found = _trials("", options, otherwise, [Listing(lambda: [Rows(chain(head, lines))])])
        elif window.reaches(_MAX_CHARACTERS):
            message = "a move list is read whole, up to 8 MiB; with --match it can be of any size"
            refusal = Game.unreadable(Source(file), Problem("too-large", message, NOWHERE))
        else:
            found = _trials(window.text, options, otherwise, _json_listings(window.text, options))
    except JSONDecodeError as error:
        message = f"the JSON is broken here, or cut short: {error.msg}"
        problem = Problem("bad-json", message, Span(error.lineno, error.colno))
        refusal = Game.unreadable(Source(file, text=window.text), problem)
    except Unreadable as error:
        refusal = Game.absent(file, str(error), _OPTIONS)
    # One move can be chance, unless a log was asked for or the move is all that the file has.
    text = window.text.strip()
    is_expected = otherwise == "moves" or options.coordinates
    is_alone = otherwise == "text" and "\n" not in text
    if found and found[0].is_likely(1 if is_expected or is_alone else 2):
        whole = Source(file, text="" if options.match else window.text, format="moves")
        best = found[0]
        importer = _Importer(whole, options, found)
        if best.started:
            return importer.games()
        failure = importer.failure(best.entries[0], best.plays[0])
        refusal = Game.absent(file, f"no move in it replays; {failure}", importer.help())
    if otherwise in _SIGN_OF:
        if not text or re.search(_SIGN_OF[otherwise], without_log_noise(window.folded)):
            return []
        if not re.search("[0-9]", text):
            refusal = Game.absent(file, "it has no tag, move or result")
        if "726" in text and re.fullmatch(r"[][\s,0-9]*", text):
            refusal = Game.absent(file, "if these are OpenSpiel's actions, give --from openspiel")
    return [refusal]


def _json_listings(text: str, options: ReadOptions) -> list[Listing]:
    if re.match(STARTS_LIKE_JSON, text):
        with suppress(ValueError, RecursionError):
            return JsonLog(text).listings(options.keys)
        # A log may have other text among its JSON, but each value that opens a line is whole.
        with suppress(RecursionError):
            for indent in re.finditer(INDENT_OF_JSON, text):
                JSONDecoder(parse_int=str).raw_decode(text, indent.end())
    if options.keys:
        raise Unreadable("a key names a place in JSON, and this is no JSON")
    return []


def _trials(
    text: str, options: ReadOptions, otherwise: str, listings: list[Listing]
) -> list[Trial]:
    """Return the trials, best first. With no listings, the text is read by its lines."""
    namings = [[scheme_named(options.coordinates)] if options.coordinates else SCHEMES]
    if options.holes:
        namings = [[by_name(tuple(options.holes))]]
    elif otherwise != "text" and (options.match or by_name().word.search(text)):
        namings.append([by_name()])
    found: list[Trial] = []
    for schemes in namings:
        for listing in listings or [text_listing(text, schemes[0].word)]:
            found += trials(listing, schemes, options.tags, options.match)
    # Among equals the earlier listing wins, then the earlier shape, and then the earlier scheme.
    return sorted(found, key=attrgetter("quality"), reverse=True)


class _Importer:
    """Reads a file by the first of its trials. `_rivals` differ from it only in their scheme.

    `whole` has the file's text, unless that is streamed.
    """

    def __init__(self, whole: Source, options: ReadOptions, found: list[Trial]) -> None:
        best = self._best = found[0]
        self._whole = whole
        self._options = options
        self._others = found[1:]
        self._tags = options.tags
        self._rivals = [
            one
            for one in self._others
            if (one.quality, one.shape, one.listing) == (best.quality, best.shape, best.listing)
            and one.ends != best.ends
        ]
        self._said: set[str] = set()
        self._previous: tuple[Game, Play] | None = None

    def games(self) -> Iterator[Game]:
        lists = self._best.listing.lists()
        games = [*islice(self._choices(), 1)] or chain.from_iterable(map(self._games_in, lists))
        # A game is held back until the next is read, which can show that it is cut short.
        for number, (game, _) in enumerate(pairwise(chain(games, [Game()])), 1):
            game.source.number = number
            yield game

    def _choices(self) -> Iterator[Game]:
        """Yield a refusal for each choice that is the user's to make."""
        best = self._best
        used = [best]
        for other in self._others:
            if other.is_a_list_beside(best) and not any(map(other.overlaps, used)):
                used.append(other)
                is_unsettled = not self._options.keys or other.read >= best.read
                if is_unsettled and other.all_ends() != best.all_ends():
                    first, second = sorted([best, other], key=lambda one: one.entries[0].span)
                    message = "the file has more than one list of moves, and this starts another"
                    keys = ["--key", first.listing.key, "--key", second.listing.key]
                    if all(keys) and first.listing != second.listing:
                        message += f"; {shlex.join(keys)} joins them, and one --key reads one"
                    yield self._refused(self._record(second.entries[:1]), message)
        # Hole numbers are our own. A scheme with the same words only turns or mirrors the board.
        for rival in self._rivals if best.scheme is not SCHEMES[0] else ():
            is_less_usual = rival.plays[0].rules != best.plays[0].rules == DEFAULT_RULES
            if not is_less_usual and rival.scheme.holes.keys() != best.scheme.holes.keys():
                message = f"--coordinates {rival.scheme.name} fits as well, and gives other moves"
                yield self._refused(self._record(best.entries[:1]), message)

    def _games_in(self, rows: Rows) -> Iterator[Game]:
        best = self._best
        is_streamed = bool(self._options.match)
        leads = () if is_streamed else tuple({entry.lead for entry in best.entries})
        headings = set()  # the kinds of row with which tables of moves start
        for table, is_complete in tables_in(best.shape.scan(rows.rows, leads), is_streamed):
            entries = table.entries
            routes = [route_in(entry.holes, best.scheme) for entry in entries]
            plays = [*Games(routes, self._tags)]
            if not is_complete and len(routes) <= 2 * MAX_MOVE_LIMIT:
                del plays[-2:]  # the last may go on, which can move the end of the one before it
            before = table.heading.asides
            kind = table.heading.row.label and kind_of(table.heading.row)
            if entries:
                headings.add(kind)
            elif kind and kind in headings:
                yield self._without_moves(*before)
            for play in plays:
                following = _next_heading(
                    entries[play.stop - 1], before if play.stop < len(routes) else ()
                )
                yield self._game(entries, routes, play, before, rows.around)
                before = following
            del entries[: plays[-1].stop if plays else 0]
        if rows.around and not headings:
            yield self._without_moves(rows.around, *before)

    def _without_moves(self, heading: Row, *rest: Row) -> Game:
        game = self._record([whole_row(heading)], **self._facts([heading], set()))
        if any(re.search("[0-9]", row.text) or row.cells for row in rest):
            self._refused(game, "other games have their moves here, but this has none like them")
        return game

    def _game(
        self,
        table: list[Entry],
        routes: list[bytes],
        play: Play,
        before: Sequence[Row],
        around: Row | None,
    ) -> Game:
        entries = table[play.first : play.stop]
        rules = play.rules
        asides = [row for entry in entries for row in entry.asides]
        inferred = {name: text for name, text in tags_for(rules).items() if name not in self._tags}
        left_out: set[str] = set()
        facts = self._facts([around or Row(), *before, *entries, *asides], left_out, rules.seats)
        tags = inferred | facts | _players(table, play, left_out)
        game = self._record(entries, **tags)
        for at, route in play.moves:
            move = plain_move(route)
            move.span = table[at].span
            game.moves.append(move)
        previous = self._previous
        self._previous = game, play
        if _plays_on(play, routes):
            rest = " ".join(map(route_text, routes[play.end : play.stop]))
            game.closing_comments.append(f"The log plays on: {rest}")
            message = "the log goes on after the first win; the rest is kept in a closing comment"
            game.problems.append(Problem("played-on", message, table[play.end].span))
        elif play.end < play.stop:
            entries_left = range(play.first, play.stop)
            if previous and replay(previous[1].final, routes, entries_left).end > play.end:
                self._refused(previous[0], f"this game may go on at line {game.source.line}")
            return self._broken(game, table[play.end], routes[play.end], play)
        if not self._options.match:
            for entry, message in self._doubts(entries, asides, play, around):
                return self._refused(game, message, entry.span)
        self._note(game, play, inferred, left_out)
        # An uneven seating may lack a seat that has yet to move, so it takes more rounds to settle.
        rounds = 1 if seating.is_symmetric(rules.seats) else 3
        if "Seats" in inferred and play.read <= rounds * len(rules.seats):
            option = f'--tag Seats="{inferred["Seats"]}"'
            message = f"the log is too short to settle the seats, and is read as if with {option}"
            game.problems.append(Problem("guessed", message, entries[0].span))
        add_result_reached(game)
        _check_stated_result(game, play, entries[-1].span)
        return game

    def _record(self, entries: list[Entry], **tags: str) -> Game:
        """Return a game with no moves, whose source is the text around these entries."""
        entries = sorted(entries, key=attrgetter("row.line", "row.offset"))
        first = entries[0]
        last = entries[-1]
        skipped = first.start if self._whole.text and first.start > LONGEST_LINE else 0
        end = last.row.offset + last.end + LONGEST_LINE
        text = self._whole.text[first.row.offset + skipped : end]
        column = first.row.column + skipped
        game = Game(source=replace(self._whole, line=first.row.line, column=column, text=text))
        for name, value in tags.items():
            if name not in self._tags:
                game.tag_list.append(Tag(name, tag_value_for(value), game.source.start))
        self._options.supply_tags(game)
        return game

    def _facts(
        self, rows: Sequence[Row | Entry], left_out: set[str], seats: Sequence[str] = ()
    ) -> dict[str, str]:
        """Return the named values that stay the same throughout a game, as tags."""
        values = defaultdict(set)
        for name, value in chain.from_iterable(row.cells.items() for row in rows):
            values[name].add(value)
        facts = {}
        for name, seen in values.items():
            value = max(seen)
            if isinstance(name, int) or name in self._best.shape.cells or not value:
                continue
            tag = name.title() if name.title() in seats else tag_name_for(name)
            is_constant = len(seen if _ANNOTATION_KEY.fullmatch(name) else seen - {""}) == 1
            is_of_a_move = not is_constant or re.search(r"(?i)^[0-9]*$|move|step|hop", value)
            if is_of_a_move and _REDUNDANT_KEY.fullmatch(name):
                continue
            if is_constant and tag not in facts and not _BOARD_OR_LIST.match(value):
                facts[tag] = value
            else:
                left_out.add(name)
        return facts

    def _doubts(
        self, entries: list[Entry], asides: list[Row], play: Play, around: Row | None
    ) -> Iterator[tuple[Entry, str]]:
        """Yield each sign that the game is not the moves that were read, and where it is.

        A move that is missed or invented in the middle breaks the replay, but the last does not.
        """
        changes = _CORRECTION if "Passes" in self._tags else _CORRECTION + _LOST_TURN
        for row in asides:
            if re.search(changes, row.text[:LONGEST_LINE]):
                yield whole_row(row), "this may change the game, and is no move that we can read"
        if play.outcome:
            return
        *others, last = entries[-_MOVES_COMPARED:]
        leads = {entry.lead for entry in others}
        is_unusual = 0 < 3 * len(leads) <= len(others) and last.lead not in leads
        if is_unusual or last.holes in RESULTS:
            yield last, "this is unlike the other moves, and may not have been played"
        usual = {kind_of(row) for entry in others for row in (entry.row, *entry.asides)}
        later = [row for row in last.asides if kind_of(row) not in usual]
        if around and not self._options.keys:
            later += [replace(around, text=line) for line in around.text.split("\n")]
        scheme, kernel = self._best.scheme, play.final.board()
        for row in later:
            words = scheme.word.findall(NOISE.sub(" ", row.text[:LONGEST_LINE]))
            del words[_HOLES_TRIED * scheme.size :]
            for at in range(len(words)):
                route = route_in(" ".join(words[at : at + 2 * scheme.size]), scheme)
                # The lowest numbers are more often a score or a player than a hole.
                if is_whole(route) and max(route) > 5 and not kernel.judge(route):
                    typed = shortened(row.text.strip())
                    yield whole_row(row), f'"{typed}" could be a further move, written another way'

    def _broken(self, game: Game, entry: Entry, route: bytes, play: Play) -> Game:
        typed = shortened(entry.holes or entry.row.text.strip())
        problem = Problem("syntax", f'"{typed}" is not a whole move that we can read', entry.span)
        if not game.source.text:  # of a streamed log, only the line at fault is kept
            game.source.text = "\n" * (entry.row.line - game.source.line) + entry.row.typed
        if is_whole(route):
            game.moves.append(plain_move(route))
            problem = next((one for one in check(game).problems if one.position), problem)
            game.moves.pop()
        elif len(route) > 1:
            problem = Problem(
                "no-such-hole", f'"{typed}" names a place that is no hole', entry.span
            )
        # What follows a semicolon in the checker's message suggests a cause.
        message = f"{problem.message.partition('; ')[0]}; {self.failure(entry, play)}"
        advice = self.help(f' --tag Seats="{" ".join(play.rules.seats)}"')
        return cut_short(game, replace(problem, message=message, span=entry.span, help=advice))

    def _refused(self, game: Game, why: str, span: Span | None = None) -> Game:
        return cut_short(game, Problem("syntax", why, span or game.source.start, help=self.help()))

    def failure(self, entry: Entry, play: Play) -> str:
        return (
            f"the likeliest reading, in {self._best.scheme}, fails on line {entry.row.line}, "
            f"after {play.read:,} of {counted(play.stop - play.first, 'move')}"
        )

    def help(self, seats: str = "") -> str:
        """Return the options that state this reading, and what each option is for."""
        best = self._best
        pattern = "" if best.shape.cells else best.shape.pattern.replace(NUMBER.pattern, r"-?\d+")
        given = {
            "from": "moves",
            "key": best.listing.key,
            "match": pattern,
            "coordinates": best.scheme.name,
        }
        options = " ".join(f"--{name} {shlex.quote(text)}" for name, text in given.items() if text)
        return f"the likeliest options are {options}{seats}. {_OPTIONS}"

    def _note(self, game: Game, play: Play, inferred: dict[str, str], left_out: set[str]) -> None:
        """Say in one line how the file is read. A later game gets one only if it adds to that."""
        rivals = listed([rival.scheme.name for rival in self._rivals], "and")
        names = listed([f'"{shortened(name)}"' for name in sorted(left_out)[:8]], "and")
        parts = {
            f"read as a move list in {self._best.scheme}": True,
            f"though {rivals} would fit as well": rivals,
            **{f'[{k} "{v}"]': k != "Seats" or not self._said for k, v in inferred.items()},
            "with a line for each hop": play.chains,
            f"leaving out {names}": names,
            "with no result unless --tag Result=... gives one": not (play.outcome or self._said),
        }
        said = [part for part, applies in parts.items() if applies]
        if not self._said.issuperset(said):
            game.notes.append(", ".join(said))
            self._said.update(said)


def _next_heading(last: Entry, heading: Sequence[Row]) -> tuple[Row, ...]:
    """Take from a game's last asides those that open the next, as `heading` opens this one."""
    keys = [row.cells.keys() for row in heading if row.cells]
    asides = last.asides
    last.asides = tuple(takewhile(lambda row: row.cells.keys() not in keys, asides))
    return asides[len(last.asides) :]


def _players(entries: list[Entry], play: Play, left_out: set[str]) -> dict[str, str]:
    """Return each seat's player, from the first key that names them."""
    seats = play.rules.seats
    for key in filter(_PLAYER_KEY.fullmatch, map(str, entries[play.first].cells)):
        turns = enumerate(play.moves, play.final.played - len(play.moves))
        players = player_tags(
            (seats[turn % len(seats)], entries[at].cells.get(key))
            for turn, (at, route) in turns
            if route
        )
        if players:
            left_out.discard(key)
            return players
    return {}


def _plays_on(play: Play, routes: list[bytes]) -> bool:
    """Whether three or more seats go on moving their pieces after the first win."""
    outcome, rules = play.outcome, play.rules
    if play.end == play.stop or len(rules.seats) < 3 or not (outcome and outcome.winner):
        return False
    own = routes[play.first : play.stop]
    return all(map(is_whole, own)) and len(seating.movers(own, rules.corner_size)) == len(own)


def _check_stated_result(game: Game, play: Play, span: Span) -> None:
    """Warn if the log states a result or a winner that its moves contradict."""
    outcome, tags = play.outcome, game.tags
    if not outcome:
        return
    losers = {*play.rules.seats} - {outcome.winner}
    names_of_losers = {*losers, *map(tags.get, losers)} - {tags.get(str(outcome.winner)), None}
    is_other = tags.get("Winner") in names_of_losers
    with suppress(ValueError):
        stated = written_value("Result", tags.get("SourceResult", ""))
        is_other |= stated not in (tags.get("Result"), "*", "")
    if is_other:
        message = f"the log states another result, but {describe_outcome(outcome)}"
        game.problems.append(Problem("other-verdict", message, span))
