"""The whole check of one record."""

from dataclasses import replace

from starnotation.checking.ending import check_ending, result_of, stated_results
from starnotation.checking.replay import replay
from starnotation.checking.tag_values import check_tags
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import Problem
from starnotation.record import Game

# Other programs owe no canonical routes.
_ROUTES = ("non-canonical", "route-omitted")


def check(game: Game) -> Verdict:
    """Replay a record through the rules. Whatever is wrong with it is in the verdict."""
    start, tag_problems = check_tags(game.tag_list)
    verdict = Verdict(game, [*game.problems, *tag_problems], start)
    stated = stated_results(game, len(start.rules.seats) if start else 2)
    verdict.result = result_of(stated)
    if start:
        verdict.line = replay(start, game.comments, game.moves, verdict.problems)
        endings = [tag.span for tag in game.tag_list if tag.name in ("Result", "Termination")]
        has_bad_ending = any(p.code == "bad-tag" and p.span in endings for p in tag_problems)
        if game.whole and not verdict.line.fault and not has_bad_ending:
            last = game.moves[-1].span if game.moves else game.result_span
            outcome, problems = check_ending(game, stated, verdict.final or start, last)
            verdict.problems += problems
            verdict.outcome = outcome if verdict.valid else None
    if game.source.is_imported:
        verdict.problems = [
            _as_imported(p, game) for p in verdict.problems if p.code not in _ROUTES
        ]
    verdict.problems.sort(key=lambda problem: problem.span[:2])
    return verdict


def _as_imported(problem: Problem, game: Game) -> Problem:
    """No fix in the notation's words can be put into another program's file."""
    why = f"; {game.why_it_runs_on}" if game.why_it_runs_on and problem.code == "game-over" else ""
    return replace(problem, message=problem.message + why, suggestion=None)
