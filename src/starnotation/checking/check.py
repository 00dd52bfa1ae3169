"""Check one record: its tags, then its moves, then its result.

Cython compiles this module with `check.pxd`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from os import PathLike

from starnotation.checking.ending import check_ending, check_solution, result_of, stated_results
from starnotation.checking.messages import problem_of
from starnotation.checking.replay import Flaw, PlayedLine, replay
from starnotation.checking.tags import check_tags, puzzle_tag
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import MOVE_ERRORS, Problem
from starnotation.record.game import Game
from starnotation.record.tags import CHECKED_TAGS
from starnotation.rules.position import Position
from starnotation.rules.results import Outcome, score_count

_CHECKED = frozenset(CHECKED_TAGS)
_TAG_CACHE_SIZE = 256
_MAX_CACHED_TAGS = 64


@dataclass(slots=True)
class _CheckedTags:
    """The result of checking a game's tags.

    `endings` caches the endings that had no problem under these tags. The key is the written result
    with the board's outcome, and the value is what `_ending` returns.
    """

    start: Position | None
    problems: list[Problem]
    is_puzzle: bool
    endings: dict[object, tuple[str, Outcome | None]] = field(default_factory=dict)


# The games of an archive mostly share the tags that are checked, so valid ones are cached.
_tag_cache: dict[object, _CheckedTags] = {}


def check(game: Game) -> Verdict:
    """Replay a record through the rules. Any problem is in the verdict; the game is unchanged."""
    if not isinstance(game, Game):
        raise ValueError(f"expected one Game, not {type(game).__name__}")
    return _check_game(game)


def _check_game(game: Game) -> Verdict:
    tags = _checked_tags(game)
    problems = game.problems + tags.problems
    if not tags.start:
        line = PlayedLine(Position.start(), [], [])
        return Verdict(game, None, line, result_of(stated_results(game, 2)), None, problems, [])
    flaws: list[Flaw] = []
    line = replay(tags.start, game.comments, game.moves, flaws)
    warnings = []
    for flaw in flaws:
        if flaw.code in MOVE_ERRORS:
            flaw.line.fault = problem_of(flaw)
            problems.append(flaw.line.fault)
        elif not game.source.is_imported:  # other programs have no canonical routes
            warnings.append(flaw)
    result, outcome = _ending(game, tags, line, problems)
    if tags.is_puzzle:
        problems += check_solution(game, line)
    if game.source.is_imported:
        # A suggestion is text in our notation, which cannot be put into another program's file.
        problems = [replace(problem, suggestion=None) for problem in problems]
    return Verdict(game, tags.start, line, result, outcome, problems, warnings)


def verdict_of(game: Game | Verdict) -> Verdict:
    """Check a game. A verdict's game is checked again, since it may have been edited."""
    if not isinstance(game, Verdict):
        return check(game)
    if game.line.moves_were_changed:
        raise ValueError("this verdict's list of moves was changed; edit(game) changes a game")
    return check(game.game)


def verdicts_of(games: Iterable[Game | Verdict] | Game | Verdict) -> Iterator[Verdict]:
    if isinstance(games, str | PathLike):
        raise ValueError(f"expected games, not the name {games!r}; read_games reads them")
    return map(verdict_of, [games] if isinstance(games, Game | Verdict) else games)


def needs_termination(game: Game) -> bool:
    """Whether the game states a result that its moves do not reach, and does not say why."""
    return any(problem.code == "unearned-result" for problem in check(game).found)


def start_of(game: Game) -> Position | None:
    """Return the start position, or None if the game's tags do not determine one."""
    return _checked_tags(game).start


def _checked_tags(game: Game) -> _CheckedTags:
    key = tuple(
        [(tag.name, tag.value) if tag.name in _CHECKED else tag.name for tag in game.tag_list]
    )
    tags = _tag_cache.get(key)
    if tags:
        return tags
    tags = _CheckedTags(*check_tags(game.tag_list), is_puzzle=bool(puzzle_tag(game.tag_list)))
    if not tags.problems and len(key) < _MAX_CACHED_TAGS:
        if len(_tag_cache) >= _TAG_CACHE_SIZE:
            _tag_cache.clear()
        _tag_cache[key] = tags
    return tags


def _ending(
    game: Game, tags: _CheckedTags, line: PlayedLine, problems: list[Problem]
) -> tuple[str, Outcome | None]:
    """Return the stated result and the verified outcome, and add what is wrong to `problems`."""
    reached = line.outcome
    key = (game.result, reached.winner, reached.ending) if reached else game.result
    is_fully_replayed = game.whole and not line.fault
    known = tags.endings.get(key)
    if known and is_fully_replayed:
        return known
    stated = stated_results(game, score_count(line.start.rules))
    spans = [tag.span for tag in game.tag_list if tag.name in ("Result", "Termination")]
    bad_tags = [one for one in tags.problems if one.code == "bad-tag" and one.span in spans]
    if bad_tags or not is_fully_replayed:
        return result_of(stated), None
    outcome, found = check_ending(game, stated, line.position(len(line.routes)))
    problems += found
    if not found:
        tags.endings[key] = result_of(stated), outcome
    return result_of(stated), outcome
