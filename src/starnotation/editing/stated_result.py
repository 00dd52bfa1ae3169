"""Setting, describing and removing the result and `Termination` that a game states."""

from starnotation.checking.ending import stated_results
from starnotation.editing.review_notes import is_review_comment, without_labels
from starnotation.editing.tidy import reserve
from starnotation.notation.write import size_of_comments
from starnotation.record.game import Game
from starnotation.record.move_data import escape_data
from starnotation.rules.position import Position
from starnotation.rules.results import UNFINISHED, result_for


def state_result(game: Game, result: str | None) -> None:
    game.result = result
    if game.tag("Result"):
        game.set_tag("Result", result or UNFINISHED)


def state_result_reached(game: Game, final: Position) -> None:
    """State the win or draw of the main line's final position, if the game states no result."""
    outcome = final.outcome
    if outcome and not stated_results(game, len(final.rules.seats)):
        state_result(game, result_for(final.rules, outcome.winner))


def reopen(game: Game) -> None:
    state_result(game, None)
    if game.tag("Termination"):
        game.remove_tag("Termination")


def stated_ending(game: Game) -> str:
    """Describe the game's result and `Termination`. The text is empty if it states neither."""
    tags = game.tags
    results = dict.fromkeys([tags.get("Result"), game.result])
    facts = [f"Result {result}" for result in results if result and result != UNFINISHED]
    if termination := tags.get("Termination"):
        facts.append(f"Termination {termination}")
    return ", ".join(facts)


def ending_as_comments(game: Game, lead_in: str) -> list[str]:
    """Remove the result, `Termination` and the author's closing comments.

    Returns them as comments that can be put on a move.
    """
    ending = stated_ending(game)
    own = [one for one in game.closing_comments if not is_review_comment(one)]
    comments = [f"{lead_in} {ending}."] if ending else []
    # On a move, move data of the closing comments would override that move's own.
    comments += map(escape_data, without_labels(own))
    reserve(game, size_of_comments(comments) - size_of_comments(own))
    game.closing_comments[:] = filter(is_review_comment, game.closing_comments)
    reopen(game)
    return comments
