"""Sum up a review in words: for one game, and for each player over several.

Write a review into a record as scores, marks, comments, arrows and variations.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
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
from starnotation.engine.hints import Outlook
from starnotation.problems.wording import counted, listed, one_line, shortened
from starnotation.record.arrows import Arrow, drawings_comment
from starnotation.record.game import Game
from starnotation.record.moves import WrittenMove, all_moves
from starnotation.reviewing.finishing import Finishing
from starnotation.reviewing.reasons import KIND_NAMES, ReasonKind
from starnotation.reviewing.review import (
    Review,
    ReviewedMove,
    appraise,
    costliest,
    kinds_of_mistake,
)
from starnotation.rules.board import Seat

_MARK_NAMES = {"??": "blunder", "?": "mistake", "?!": "slip"}


def moves_text(moves: float) -> str:
    """Return `0.8 of a move`, `1 move` or `1.5 moves`."""
    return f"{moves:g} {'of a move' if moves < 1 else 'move' if moves == 1 else 'moves'}"


def summary_of(review: Review) -> str:
    """Return the text of the closing comment. The review must have at least one move."""
    sentences, seats = [], review.verdict.line.start.rules.seats
    if len(review.moves) < len(review.verdict.moves):
        first, last = review.moves[0], review.moves[-1]
        rounds = " to ".join(round_label(one.played.before) for one in (first, last))
        sentences.append(f"moves {first.number} to {last.number} ({rounds}).")
    for seat in seats:
        if moves := review.moves_of(seat):
            tally = _Tally()
            tally.add(moves)
            sentences.append(f"{seat}: {tally.marks_text()}.")
            sentences += [f"{label}: {text}." for label, text in tally.details()]
    if turning_point := review.turning_point:
        sentences.append(f"The game turned at {_labelled(turning_point.played)}.")
    for seat, finishing in review.finishing.items():
        sentences += _finishing_sentences(seat, finishing)
    unjudged = [seat for seat in seats if seat not in review.finishing and review.moves_of(seat)]
    if review.finishing and unjudged:
        names = listed(unjudged, "and")
        sentences.append(f"No finish is judged for {names}, which had no clear way to the target.")
    return " ".join(sentences)


def _labelled(played: PlayedMove) -> str:
    # With more than two seats, `37...` does not say whose move it is.
    seat = f" by {played.move.seat}" if len(played.before.rules.seats) > 2 else ""
    return f"{round_label(played.before)} {played.move}{seat}"


def _finishing_sentences(seat: Seat, finishing: Finishing) -> list[str]:
    made = f"made {counted(len(finishing.moves), 'move')}"
    total, shortest = len(finishing.moves) + finishing.still_needed, len(finishing.shortest.line)
    if finishing.still_needed:
        made += f" and still needed {finishing.still_needed}, so {total} in all"
    is_exact = finishing.shortest.is_exact
    if shortest < total:
        verdict = f"{shortest} would have done ({'exact' if is_exact else 'the best found'})"
    else:
        verdict = "no finish is shorter (exact)" if is_exact else "no shorter finish was found"
    start = finishing.moves[0].before.round
    sentences = [f"{seat}'s finish: from round {start} it {made}; {verdict}."]
    played = dict(zip(finishing.numbers, finishing.moves, strict=True))
    if wasted := [
        _labelled(played[number]) + (f" ({count} moves)" if count > 1 else "")
        for number, count in finishing.wasted.items()
    ]:
        sentences.append(f"Wasted: {listed(wasted, 'and')}.")
    if order := finishing.fill_order:
        in_order = ", in that order" if len(order) > 1 else ""
        sentences.append(f"The shortest finish fills {listed(order, 'and')}{in_order}.")
    return sentences


@dataclass
class _Tally:
    """One player's figures. It keeps no moves, so it stays small over any number of games."""

    games: int = 0
    moves: int = 0
    total_accuracy: float = 0.0
    marks: Counter[str] = field(default_factory=Counter)
    kinds: Counter[ReasonKind] = field(default_factory=Counter)
    costliest: list[tuple[float, str]] = field(default_factory=list)

    def add(self, moves: list[ReviewedMove], where: str = "") -> None:
        self.moves += len(moves)
        self.total_accuracy += sum(move.accuracy for move in moves)
        self.marks.update(move.mark for move in moves if move.mark)
        self.kinds.update(kinds_of_mistake(moves))
        self.costliest += [(move.cost, where + _cost_text(move)) for move in costliest(moves)]
        self.costliest = sorted(self.costliest, key=lambda pair: -pair[0])[:3]

    def marks_text(self) -> str:
        counts = [
            counted(self.marks[mark], name)
            for mark, name in _MARK_NAMES.items()
            if self.marks[mark]
        ]
        accuracy = round(self.total_accuracy / self.moves)
        return f"accuracy {accuracy}%, {listed(counts, 'and') or 'no mistakes'}"

    def details(self) -> list[tuple[str, str]]:
        rows = []
        if self.costliest:
            rows.append(("Costliest", listed([text for _, text in self.costliest], "and")))
        for kind, count in self.kinds.most_common(1):
            times = "once" if count == 1 else f"{count} times"
            rows.append(("Commonest mistake", f"{KIND_NAMES[kind]}, {times}"))
        return rows


def _cost_text(move: ReviewedMove) -> str:
    costs = [moves_text(move.wasted)] if move.wasted else []
    costs += [f"{counted(move.points_lost, 'point')} of chance"] if move.points_lost else []
    return f"{_labelled(move.played)} ({', '.join(costs)})"


class PlayerTotals:
    """Each player's figures over several reviews. A player with no name goes by the colour."""

    def __init__(self) -> None:
        self.games = 0
        self._tallies: defaultdict[str, _Tally] = defaultdict(_Tally)

    def add(self, review: Review) -> None:
        game, players = review.verdict.game, set()
        self.games += 1
        for seat in review.verdict.line.start.rules.seats:
            if moves := review.moves_of(seat):
                players.add(name := game.tags.get(seat) or seat)
                self._tallies[name].add(moves, f"game {game.source.number}, ")
        for name in players:
            self._tallies[name].games += 1

    def report(self) -> list[str]:
        lines = []
        for name, tally in self._tallies.items():
            games = counted(tally.games, "game")
            lines.append(f"{one_line(shortened(name, 80))}, in {games}: {tally.marks_text()}")
            lines += [f"  {label}: {text}" for label, text in tally.details()]
        return lines


def annotated(review: Review, *, again: bool = False) -> Game:
    """Return a copy of the game with the review written into it.

    The author's annotations are kept. An earlier review is kept too, unless `again` is set.
    """
    game = tidy(review.verdict)
    game.source, game.notes = replace(game.source), [*game.notes]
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
    game.closing_comments[:] = [*kept, summary_comment(summary_of(review), new)]


def score_data(outlook: Outlook) -> dict[str, str]:
    """Return the values of `[%eval]` and `[%win]`. Two seats need only the first seat's chance."""
    chances = outlook.chances if len(outlook.chances) > 2 else outlook.chances[:1]
    win = " ".join(f"{round(100 * chance) / 100:.2f}" for chance in chances)
    lead = round(outlook.leads[0], 1) + 0  # Adding 0 turns -0.0 into 0.0.
    return {"eval": f"{lead:.1f}", "win": win}


def _note(reviewed: ReviewedMove) -> Note:
    note = Note(score_data(reviewed.after), reviewed.mark)
    if reviewed.mark:
        parts = [REVIEW_PREFIX, *_sentences(reviewed), drawings_comment(_arrows(reviewed))]
        note.comments.append(" ".join(parts).rstrip())
        note.lines.append([WrittenMove(step.route) for step in reviewed.better])
    return note


def _sentences(reviewed: ReviewedMove) -> list[str]:
    sentences = [f"{reviewed.reason.text}."] if reviewed.reason else []
    if reviewed.wasted:
        sentences.append(f"This move wastes {moves_text(reviewed.wasted)}.")
    before, after = reviewed.win_percentages
    change = f"falls from {before}% to {after}%" if after < before else f"stays at {after}%"
    seat = reviewed.played.move.seat
    return [*sentences, f"{seat}'s chance {change}; better is {reviewed.better[0]}."]


def _arrows(reviewed: ReviewedMove) -> list[Arrow]:
    """Draw the reason's chain: green if it is the mover's, and red if it is another seat's."""
    if not reviewed.reason or not (chain := reviewed.reason.chain):
        return []
    colour = "G" if chain.seat == reviewed.played.move.seat else "R"
    start, *_, end = chain.numbers
    after = reviewed.played.after
    # One arrow follows the hops only if the chain can be played on the board that is shown.
    if after.cells[start] and after.routes_from(start).get(end) == chain.numbers:
        return [Arrow(colour, start, end)]
    return [Arrow(colour, *hop) for hop in pairwise(chain.numbers)]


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
