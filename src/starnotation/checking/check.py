"""The whole check of one record."""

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

# Other programs owe no canonical routes.
_ROUTES = ("non-canonical", "route-omitted")
_CHECKED = frozenset(CHECKED_TAGS)
_MOST_REMEMBERED = 256


@dataclass(slots=True)
class _Tags:
    """What some tags give. `endings` has, by the result after the moves and the outcome on the
    board, the result and outcome of a game that was found to have no problem with them."""

    start: Position | None
    problems: list[Problem]
    key: object
    endings: dict[object, tuple[str, Outcome | None]] = field(default_factory=dict)


# An archive's games differ in their moves, and hardly in the tags that matter.
_sound_tags: dict[object, _Tags] = {}


def check(game: Game) -> Verdict:
    """Replay a record through the rules. Any problem is in the verdict; the game is unchanged."""
    if not isinstance(game, Game):
        raise ValueError(f"expected one Game, not {type(game).__name__}")
    return _replayed(game)


def verdict_of(game: Game | Verdict) -> Verdict:
    """A verdict is made again if its game has been changed since."""
    if not isinstance(game, Verdict):
        return check(game)
    return game if _is_current(game) else check(game.game)


def _is_current(verdict: Verdict) -> bool:
    game, line = verdict.game, verdict.line
    if verdict.basis != (_checked_tags(game).key, game.result):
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
    """The position that the game's tags give, if they give one."""
    return _checked_tags(game).start


def _replayed(game: Game) -> Verdict:
    tags = _checked_tags(game)
    found: list[Problem | Flaw] = [*game.problems, *tags.problems]
    if not tags.start:
        result = result_of(stated_results(game, 2))
        return Verdict(game, _as_imported(found, game), None, PlayedLine.empty(), result, None)
    movetext = game.movetext
    flaws: list[Flaw] = []
    line = replay(tags.start, SpanFinder(movetext), movetext.line, flaws)
    line.opening = game.comments
    found += [flaw if flaw[0] != "illegal" else _fault(flaw) for flaw in flaws] if flaws else ()
    result, outcome = _ending(game, tags, line, found)
    verdict = Verdict(game, found, tags.start, line, result, outcome)
    verdict.basis = tags.key, game.result
    if found:
        verdict.found = _as_imported(found, game)
        verdict.outcome = outcome if verdict.valid else None
    return verdict


def _fault(flaw: Flaw) -> Problem:
    flaw[1].fault = problem = problem_of(flaw)
    return problem


def _checked_tags(game: Game) -> _Tags:
    key = tuple(
        [(tag.name, tag.value) if tag.name in _CHECKED else tag.name for tag in game.tag_list]
    )
    if known := _sound_tags.get(key):
        return known
    tags = _Tags(*check_tags(game.tag_list), key)
    if not tags.problems and len(key) < 64:
        if len(_sound_tags) >= _MOST_REMEMBERED:
            _sound_tags.clear()
        _sound_tags[key] = tags
    return tags


def _ending(
    game: Game, tags: _Tags, line: PlayedLine, found: list[Problem | Flaw]
) -> tuple[str, Outcome | None]:
    reached = line.outcome
    ending = (game.result, reached.winner, reached.ending) if reached else game.result
    is_played_out = game.whole and not line.fault
    if is_played_out and (known := tags.endings.get(ending)):
        return known
    stated = stated_results(game, len(line.start.rules.seats))
    spans = [tag.span for tag in game.tag_list if tag.name in ("Result", "Termination")]
    if not is_played_out or any(p.code == "bad-tag" and p.span in spans for p in tags.problems):
        return result_of(stated), None
    made = len(line.routes)
    needs_last = made and line.outcome and not game.result
    last = line.spans(made - 1)[0] if needs_last else game.result_span
    outcome, problems = check_ending(game, stated, line.position(made), last)
    found += problems
    if not problems:
        tags.endings[ending] = result_of(stated), outcome
    return result_of(stated), outcome


def _as_imported(found: list[Problem | Flaw], game: Game) -> list[Problem | Flaw]:
    """No fix in the notation's words can be put into another program's file."""
    if not game.source.is_imported:
        return found
    kept = (one for one in found if isinstance(one, Problem) or one[0] not in _ROUTES)
    problems: list[Problem | Flaw] = []
    for problem in (one if isinstance(one, Problem) else problem_of(one) for one in kept):
        if game.failed_guess and problem.code in MOVE_ERRORS:
            problem = game.failed_guess.added_to(problem)
        runs_on = game.why_play_continues and problem.code == "game-over"
        why = f"; {game.why_play_continues}" if runs_on else ""
        problems.append(replace(problem, message=problem.message + why, suggestion=None))
    return problems
