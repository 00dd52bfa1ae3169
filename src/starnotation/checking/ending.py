"""Check the stated result and `Termination` against where the replay ended.

Wins and draws on the board are found by `rules/kernel.py`.
"""

from typing import NamedTuple, cast

from starnotation.checking.replay import PlayedLine
from starnotation.checking.tags import FINISH_TASK, puzzle_tag, written_value
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import counted, listed
from starnotation.record import tags as tag_names
from starnotation.record.game import Game, Tag
from starnotation.rules import results
from starnotation.rules.position import Position
from starnotation.rules.results import UNFINISHED, Ending, Outcome, describe_outcome, rule_hint
from starnotation.spelling import DRAW

# The kinds of result that each off-board ending allows.
_ALLOWED_RESULTS = {
    **dict.fromkeys(results.LOSSES, ("a winner",)),
    **dict.fromkeys(("agreement", "repetition"), ("a draw",)),
    "adjudication": ("a winner", "a draw"),
}


class StatedResult(NamedTuple):
    """A result as the record states it, in the `Result` tag or after the moves."""

    result: str
    span: Span
    in_tag: bool

    def replacement(self, result: str) -> str:
        """Return the text that would state another result in the same place."""
        return f'[Result "{result}"]' if self.in_tag else result


def stated_results(game: Game, seats: int) -> list[StatedResult]:
    """Return the stated results other than `*`, in the written form. The tag's comes first."""
    stated = []
    tag = game.tag("Result")
    if tag:
        stated.append(StatedResult(_value_if_allowed(tag), tag.span, True))
    if game.result:
        stated.append(StatedResult(game.result, game.result_span, False))
    return [
        one._replace(result=results.draw(seats)) if one.result == DRAW else one
        for one in stated
        if one.result not in ("", UNFINISHED)
    ]


def result_of(stated: list[StatedResult]) -> str:
    return stated[0].result if stated else UNFINISHED


def check_ending(
    game: Game, stated: list[StatedResult], final: Position
) -> tuple[Outcome | None, list[Problem]]:
    """Return how the game ended, and any problems with its result and `Termination`."""
    rules, reached = final.rules, final.outcome
    tag = game.tag("Termination")
    termination = _value_if_allowed(tag) if tag else ""
    if termination == tag_names.ABANDONED:
        termination = "forfeit" if stated or reached else ""
    problem = _wrong_result(stated, final)
    if not problem and not reached:
        problem = _unearned_result(stated, final, termination)
    if problem:
        return None, [problem]

    result = result_of(stated)
    outcome, problems = reached, []
    if reached and not stated:
        message = f"{describe_outcome(reached)}, but the record states no result"
        span = game.result_span if game.result else game.moves[-1].span
        expected = results.result_for(rules, reached.winner)
        advice = None if game.result else f"write {expected} after the last move"
        problems.append(Problem("missing-result", message, span, game.result and expected, advice))
    elif stated and not reached:
        outcome = Outcome(results.winner_of(rules, result), cast(Ending, termination))
    why = why_wrong_termination(termination, final, result)
    if tag and why:
        message = f'Termination cannot be "{tag.value}": {why}'
        fix = f'[Termination "{reached.ending}"]' if reached else None
        problems.append(Problem("wrong-termination", message, tag.span, fix))
    return outcome, problems


def _value_if_allowed(tag: Tag) -> str:
    try:
        return written_value(tag.name, tag.value)
    except ValueError:
        return ""


def _wrong_result(stated: list[StatedResult], final: Position) -> Problem | None:
    rules, reached = final.rules, final.outcome
    expected = results.result_for(rules, reached.winner) if reached else None
    for one in stated:
        scores = one.result.count("-") + 1
        if scores != results.score_count(rules):
            why = f"it has {scores} scores, and this game has {counted(len(rules.seats), 'seat')}"
        elif not results.is_possible(one.result):
            why = "one seat scores 1 and the others 0, or all share the point"
        elif reached and one.result != expected:
            why = f"{describe_outcome(reached)}{rule_hint(reached)}"
        elif not reached and one.result != stated[0].result:
            why = f"the Result tag says {stated[0].result}"
        else:
            continue
        message = f"the result cannot be {one.result}: {why}"
        return Problem(
            "wrong-result",
            message,
            one.span,
            expected and one.replacement(expected),
            position=final,
        )
    return None


def _unearned_result(
    stated: list[StatedResult], final: Position, termination: str
) -> Problem | None:
    """Report a result that is stated for an unfinished game with no off-board `Termination`."""
    if not stated or termination in tag_names.OFF_BOARD:
        return None
    rules, claim = final.rules, stated[0]
    winner = results.winner_of(rules, claim.result)
    if winner:
        place = rules.seats.index(winner)
        pieces = counted(len(final.pieces(place)), "piece")
        why = f"{winner} has {final.in_target(place)} of {pieces} in its target"
        how = "resignation" if len(rules.seats) > 1 else "adjudication"
    elif claim.result == "0-1":
        why, how = "a solitaire cannot be lost on the board", "resignation"
    else:
        limit = f"the limit is {rules.move_limit}" if rules.move_limit else "there is no limit"
        why, how = f"{limit}, with {counted(final.played, 'move')} played", "agreement"
    message = f"the result is {claim.result}, but the game is still open: {why}"
    advice = f'if it ended off the board, say how, as in [Termination "{how}"]'
    if how == "agreement" and final.played:
        advice += f'; if the limit was this move, add [MoveLimit "{final.played}"]'
    return Problem("unearned-result", message, claim.span, help=advice, position=final)


def why_wrong_termination(termination: str, final: Position, result: str) -> str | None:
    """Return the reason why this `Termination` is wrong, or None if it is right."""
    if termination in ("", *tag_names.UNSPECIFIED_ENDINGS):
        return None
    reached = final.outcome
    if reached:
        if termination == reached.ending:
            return None
        return f"on the board, {describe_outcome(reached)}{rule_hint(reached)}"
    if termination in tag_names.ON_BOARD:
        return "the game is still open"
    allowed, given = _ALLOWED_RESULTS[termination], result
    if len(final.rules.seats) == 1 and termination in results.LOSSES:
        allowed = ("0-1",)
    elif results.winner_of(final.rules, result):
        given = "a winner"
    elif "/" in result:
        given = "a draw"
    return None if given in allowed else f"that takes {listed(allowed)}, and the result is {result}"


def check_solution(game: Game, line: PlayedLine) -> list[Problem]:
    """Warn if a puzzle asks for a finish, and its main line is not one."""
    tag = puzzle_tag(game.tag_list)
    task = tag and FINISH_TASK.match(" ".join(tag.value.split()))
    if not tag or not task or not line.routes or line.fault:
        return []
    length = len(line.routes[:: len(line.start.rules.seats)])
    if not line.outcome or line.outcome.winner != line.start.seat:
        fault = f"does not win for {line.start.seat}"
    elif length > int(task["length"] or length):
        fault = f"takes {length} moves"
    else:
        return []
    message = f'the task is "{task[0]}", but the solution {fault}'
    return [Problem("wrong-solution", message, tag.span)]
