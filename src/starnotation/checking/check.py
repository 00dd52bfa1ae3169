"""Check one record: its tags, then its moves, then its result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from os import PathLike

from starnotation.checking.ending import check_ending, result_of, stated_results
from starnotation.checking.move_problems import problem_of
from starnotation.checking.played import Flaw, PlayedLine
from starnotation.checking.replay import replay
from starnotation.checking.tag_values import check_tags
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import Problem
from starnotation.record.game import Game
from starnotation.record.packed import SpanFinder
from starnotation.record.tag_names import CHECKED_TAGS
from starnotation.rules.faults import MOVE_ERRORS
from starnotation.rules.outcome import Outcome
from starnotation.rules.position import Position

# These warnings are dropped for imported games, since other programs have no canonical routes.
_ROUTE_WARNINGS = ("non-canonical", "route-omitted")
_CHECKED = frozenset(CHECKED_TAGS)
_TAG_CACHE_SIZE = 256
_MAX_CACHED_TAGS = 64


@dataclass(slots=True)
class _CheckedTags:
    """The result of checking a game's tags.

    `endings` caches the endings that had no problem under these tags. It maps the result after the
    moves, with the outcome on the board, to the verdict's result and outcome.
    """

    start: Position | None
    problems: list[Problem]
    key: object
    endings: dict[object, tuple[str, Outcome | None]] = field(default_factory=dict)


# The games of an archive mostly share the tags that are checked, so valid ones are cached.
_tag_cache: dict[object, _CheckedTags] = {}


def check(game: Game) -> Verdict:
    """Replay a record through the rules. Any problem is in the verdict; the game is unchanged."""
    if not isinstance(game, Game):
        raise ValueError(f"expected one Game, not {type(game).__name__}")
    return _replayed(game)


def verdict_of(game: Game | Verdict) -> Verdict:
    """Check a game. A verdict is reused, unless its game has changed since it was checked."""
    if not isinstance(game, Verdict):
        return check(game)
    return game if _is_current(game) else check(game.game)


def _is_current(verdict: Verdict) -> bool:
    game, line = verdict.game, verdict.line
    if verdict.checked_against != (_checked_tags(game).key, game.result):
        return False
    movetext = game.movetext
    if not movetext.is_editable:
        return movetext is line.finder.movetext
    return line.is_replay_of(movetext.line)


def verdicts_of(games: Iterable[Game | Verdict] | Game | Verdict) -> Iterator[Verdict]:
    if isinstance(games, str | PathLike):
        raise ValueError(f"expected games, not the name {games!r}; read_games reads them")
    return map(verdict_of, [games] if isinstance(games, Game | Verdict) else games)


def start_of(game: Game) -> Position | None:
    """Return the start position, or None if the game's tags do not determine one."""
    return _checked_tags(game).start


def _replayed(game: Game) -> Verdict:
    tags = _checked_tags(game)
    found: list[Problem | Flaw] = [*game.problems, *tags.problems]
    if not tags.start:
        result = result_of(stated_results(game, 2))
        return Verdict(game, _adapt_to_import(found, game), None, PlayedLine.empty(), result, None)
    movetext = game.movetext
    flaws: list[Flaw] = []
    line = replay(tags.start, SpanFinder(movetext), movetext.line, flaws)
    line.opening = game.comments
    found += (
        [flaw if flaw[0] != "illegal" else _record_fault(flaw) for flaw in flaws] if flaws else ()
    )
    result, outcome = _ending(game, tags, line, found)
    verdict = Verdict(game, found, tags.start, line, result, outcome)
    verdict.checked_against = tags.key, game.result
    if found:
        verdict.found = _adapt_to_import(found, game)
        verdict.outcome = outcome if verdict.valid else None
    return verdict


def _record_fault(flaw: Flaw) -> Problem:
    """Return the problem for an illegal move, and store it as the fault of its line."""
    flaw[1].fault = problem = problem_of(flaw)
    return problem


def _checked_tags(game: Game) -> _CheckedTags:
    key = tuple(
        [(tag.name, tag.value) if tag.name in _CHECKED else tag.name for tag in game.tag_list]
    )
    if known := _tag_cache.get(key):
        return known
    tags = _CheckedTags(*check_tags(game.tag_list), key)
    if not tags.problems and len(key) < _MAX_CACHED_TAGS:
        if len(_tag_cache) >= _TAG_CACHE_SIZE:
            _tag_cache.clear()
        _tag_cache[key] = tags
    return tags


def _ending(
    game: Game, tags: _CheckedTags, line: PlayedLine, found: list[Problem | Flaw]
) -> tuple[str, Outcome | None]:
    reached = line.outcome
    ending = (game.result, reached.winner, reached.ending) if reached else game.result
    is_fully_replayed = game.whole and not line.fault
    if is_fully_replayed and (known := tags.endings.get(ending)):
        return known
    stated = stated_results(game, len(line.start.rules.seats))
    spans = [tag.span for tag in game.tag_list if tag.name in ("Result", "Termination")]
    if not is_fully_replayed or any(p.code == "bad-tag" and p.span in spans for p in tags.problems):
        return result_of(stated), None
    made = len(line.routes)
    needs_last = made and line.outcome and not game.result
    last = line.spans(made - 1)[0] if needs_last else game.result_span
    outcome, problems = check_ending(game, stated, line.position(made), last)
    found += problems
    if not problems:
        tags.endings[ending] = result_of(stated), outcome
    return result_of(stated), outcome


def _adapt_to_import(found: list[Problem | Flaw], game: Game) -> list[Problem | Flaw]:
    """For an imported game, add the importer's remarks and drop the suggestions.

    A suggestion is text in our notation, which cannot be put into another program's file.
    """
    if not game.source.is_imported:
        return found
    kept = (one for one in found if isinstance(one, Problem) or one[0] not in _ROUTE_WARNINGS)
    problems: list[Problem | Flaw] = []
    for problem in (one if isinstance(one, Problem) else problem_of(one) for one in kept):
        if game.failed_guess and problem.code in MOVE_ERRORS:
            problem = game.failed_guess.added_to(problem)
        runs_on = game.why_play_continues and problem.code == "game-over"
        why = f"; {game.why_play_continues}" if runs_on else ""
        problems.append(replace(problem, message=problem.message + why, suggestion=None))
    return problems
