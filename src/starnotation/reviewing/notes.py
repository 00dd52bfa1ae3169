"""Write a review into a record, and sum it up in words: for one game, and for each player.

`editing.review_notes` labels what is written here.
"""

from collections import Counter, defaultdict
from itertools import pairwise

from starnotation.checking.cursor import round_label
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import (
    REVIEW_PREFIX,
    Note,
    add_note,
    is_scored,
    labels_in,
    summary_comment,
    summed_up_moves,
    take_note,
)
from starnotation.editing.tidy import tidy
from starnotation.engine.evaluation import score_data
from starnotation.problems.wording import counted, listed, one_line, shortened
from starnotation.record.arrows import Arrow, drawings_comment
from starnotation.record.game import Game
from starnotation.record.moves import WrittenMove, all_moves
from starnotation.reviewing.finishing import Finishing, move_on
from starnotation.reviewing.reasons import KIND_NAMES
from starnotation.reviewing.review import Review, ReviewedMove, Tally, appraise
from starnotation.rules.move import Move

_MARK_NAMES = {"??": "blunder", "?": "mistake", "?!": "slip"}


def review(
    game: Game | Verdict,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    moves: tuple[int, int] | None = None,
    again: bool = False,
) -> Game:
    """Return a copy of the game with scores, marks, reasons and better lines added.

    With `again`, an earlier review is replaced.
    """
    return annotated(appraise(game, seconds=seconds, nodes=nodes, moves=moves), again=again)


def annotated(review: Review, *, again: bool = False) -> Game:
    """Return a copy of the game with the review written into it.

    The author's annotations are kept. An earlier review is kept too, unless `again` is set.
    """
    game = tidy(review.verdict).copy()
    for reviewed in review.moves:
        move = game.moves[reviewed.number - 1]
        if again or not is_scored(move):
            take_note(move)
            add_note(move, _note(reviewed), replaces_eval=again)
    # A record shows one set of scores, so those of the other moves are set aside too.
    for move in all_moves(game.moves):
        if not labels_in(move.comments):
            add_note(move, Note())
    if review.moves:
        _add_summary(game, review, again=again)
    return game


def _add_summary(game: Game, review: Review, *, again: bool) -> None:
    """Add the closing comment, unless an earlier one covers it, and remove those it outdates."""
    new = range(review.moves[0].number, review.moves[-1].number + 1)
    kept = []
    for comment in game.closing_comments:
        old = summed_up_moves(comment)
        shared = sum(number in old for number in new)
        if shared == len(new) and not again:
            return
        is_outdated = shared and (again or shared == len(old))
        if not is_outdated:
            kept.append(comment)
    game.closing_comments[:] = [*kept, summary_comment(_summary(review), new)]


def _note(reviewed: ReviewedMove) -> Note:
    note = Note(score_data(reviewed.after), reviewed.mark)
    if not reviewed.mark:
        return note
    played, reason, parts = reviewed.played, reviewed.reason, [REVIEW_PREFIX]
    if reason:
        parts.append(f"{reason.text}.")
    if reviewed.wasted:
        parts.append(f"This move wastes {moves_text(reviewed.wasted)}.")
    after = reviewed.after.percent(reviewed.place)
    lost = reviewed.points_lost
    change = f"falls from {after + lost}% to {after}%" if lost else f"stays at {after}%"
    parts.append(f"{played.move.seat}'s chance {change}; better is {reviewed.better[0]}.")
    if reason and reason.chain:
        parts.append(_arrows(played, reason.chain))
    note.comments.append(" ".join(parts))
    note.lines.append([WrittenMove(move.route) for move in reviewed.better])
    return note


def _arrows(played: PlayedMove, chain: Move) -> str:
    """Draw a chain: green if it is the mover's, and red if it is another seat's."""
    colour = "G" if chain.seat == played.move.seat else "R"
    holes = chain.numbers
    # One arrow follows the hops only if the chain can be played on the board that is shown.
    if move_on(played.after, chain.seat, holes) == chain:
        holes = holes[0], holes[-1]
    return drawings_comment(Arrow(colour, *hop) for hop in pairwise(holes))


def moves_text(moves: float) -> str:
    """Return `0.8 of a move`, `1 move` or `1.5 moves`."""
    if moves < 1:
        return f"{moves:g} of a move"
    return "1 move" if moves == 1 else f"{moves:g} moves"


def _summary(review: Review) -> str:
    """Return the text of the closing comment. The review must have at least one move."""
    parts = []
    if len(review.moves) < len(review.verdict.moves):
        first, last = review.moves[0], review.moves[-1]
        rounds = f"{round_label(first.played.before)} to {round_label(last.played.before)}"
        parts.append(f"moves {first.number} to {last.number} ({rounds})")
    seats = [*filter(review.moves_of, review.seats)]
    for seat in seats:
        parts += _tally_lines(seat, Tally(review.moves_of(seat)))
    if review.turning_point:
        parts.append(f"The game turned at {_numbered(review.turning_point.played)}")
    for seat, finishing in review.finishing.items():
        parts += _finishing_lines(seat, finishing)
    unjudged = listed([seat for seat in seats if seat not in review.finishing], "and")
    if review.finishing and unjudged:
        parts.append(f"No finish is judged for {unjudged}, which had no clear way to the target")
    return ". ".join(parts) + "."


def _numbered(played: PlayedMove) -> str:
    # With more than two seats, `37...` does not say whose move it is.
    seat = f" by {played.move.seat}" if len(played.before.rules.seats) > 2 else ""
    return f"{round_label(played.before)} {played.move}{seat}"


def _finishing_lines(seat: str, finishing: Finishing) -> list[str]:
    report = finishing.to_json()
    made, total = f"made {counted(report['took'], 'move')}", report["took"] + report["needed"]
    if report["needed"]:
        made += f" and still needed {report['needed']}, so {total} in all"
    if report["shortest"] < total:
        proof = "exact" if report["exact"] else "the best found"
        verdict = f"{report['shortest']} would have done ({proof})"
    else:
        verdict = (
            "no finish is shorter (exact)" if report["exact"] else "no shorter finish was found"
        )
    start = finishing.moves[report["from"]].before.round
    lines, wasted = [f"{seat}'s finish: from round {start} it {made}; {verdict}"], []
    for one in report["wasted"]:
        count = f" ({one['wasted']} moves)" if one["wasted"] > 1 else ""
        wasted.append(_numbered(finishing.moves[one["move"]]) + count)
    if wasted:
        lines.append(f"Wasted: {listed(wasted, 'and')}")
    if report["order"]:
        in_order = ", in that order" if len(report["order"]) > 1 else ""
        lines.append(f"The shortest finish fills {listed(report['order'], 'and')}{in_order}")
    return lines


def _tally_lines(player: str, tally: Tally) -> list[str]:
    marks = [counted(count, _MARK_NAMES[mark]) for mark, count in tally.marks.items() if count]
    lines = [f"{player}: accuracy {tally.accuracy}%, {listed(marks, 'and') or 'no mistakes'}"]
    costliest = []
    for move, where in tally.costliest:
        costs = [moves_text(move.wasted)] if move.wasted else []
        if move.points_lost:
            costs.append(f"{counted(move.points_lost, 'point')} of chance")
        costliest.append(f"{where}{_numbered(move.played)} ({', '.join(costs)})")
    if costliest:
        lines.append(f"Costliest: {listed(costliest, 'and')}")
    for kind, count in tally.kinds.most_common(1):
        times = "once" if count == 1 else f"{count} times"
        lines.append(f"Commonest mistake: {KIND_NAMES[kind]}, {times}")
    return lines


class PlayerTotals:
    """Each player's figures over several reviews. A player with no name goes by the colour."""

    def __init__(self) -> None:
        self.games = 0
        self._tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self._games: Counter[str] = Counter()

    def add(self, review: Review) -> None:
        game = review.verdict.game
        names = {
            seat: game.tags.get(seat) or seat for seat in filter(review.moves_of, review.seats)
        }
        self.games += 1
        self._games.update({*names.values()})
        for seat, name in names.items():
            self._tallies[name].add(review.moves_of(seat), f"game {game.source.number}, ")

    def __str__(self) -> str:
        players = []
        for name, tally in self._tallies.items():
            player = f"{one_line(shortened(name, 80))}, in {counted(self._games[name], 'game')}"
            players.append("\n  ".join(_tally_lines(player, tally)))
        return "\n".join(players)
