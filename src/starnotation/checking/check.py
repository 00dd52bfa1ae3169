"""The whole check of one record."""

from starnotation.checking.ending import check_ending, stated_results
from starnotation.checking.replay import replay
from starnotation.checking.tags import check_tags
from starnotation.checking.verdict import Verdict
from starnotation.record import Game
from starnotation.rules.results import UNFINISHED


def check(game: Game) -> Verdict:
    """Replay a record through the rules. Whatever is wrong with it is in the verdict."""
    start, tag_problems = check_tags(game.tag_list)
    verdict = Verdict(game, [*game.problems, *tag_problems], start)
    stated = stated_results(game, len(start.rules.seats) if start else 2)
    verdict.result = stated[0].result if stated else UNFINISHED
    if start:
        verdict.line = replay(start, game.comments, game.moves, verdict.problems)
        endings = [tag.span for tag in game.tag_list if tag.name in ("Result", "Termination")]
        has_bad_ending = any(problem.span in endings for problem in tag_problems)
        if game.whole and not verdict.line.fault and not has_bad_ending:
            last = game.moves[-1].span if game.moves else game.result_span
            outcome, problems = check_ending(game, verdict.final or start, last)
            verdict.problems += problems
            verdict.outcome = outcome if verdict.valid else None
    verdict.problems.sort(key=lambda problem: problem.span[:2])
    return verdict
