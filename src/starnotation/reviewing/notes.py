"""Write a review into a record, and sum it up in words: for one game, and for each player.

`editing.review_notes` labels what is written here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import (
    REVIEW_PREFIX,
    Note,
    add_note,
    drop_summaries,
    is_scored,
    labelled,
    labels_in,
    summaries_in,
    summary_comment,
    take_note,
)
from starnotation.editing.tidy import tidy
from starnotation.engine.evaluation import score_data, seal_of
from starnotation.problems.wording import counted, listed, one_line, shortened
from starnotation.record.arrows import Arrow, drawings_comment
from starnotation.record.game import Game
from starnotation.record.moves import WrittenMove, all_moves
from starnotation.reviewing.comparison import positions_along
from starnotation.reviewing.finishing import Finishing, can_play
from starnotation.reviewing.judging import ReviewedMove
from starnotation.reviewing.reasons import KIND_NAMES
from starnotation.reviewing.review import Review, Tally, appraise
from starnotation.rules.move import Move
from starnotation.rules.position import round_label

_MARK_NAMES = {"??": "blunder", "?": "mistake", "?!": "slip"}
# A list of wasted moves has at most this many items.
_LISTED = 6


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
    notes = {reviewed.number: _note(review, reviewed) for reviewed in review.moves}
    for finishing in review.finishing.values():
        for number, finish in finishing.replay().items():
            _add_finish(notes[number], finish)
    for number, note in notes.items():
        move = game.moves[number - 1]
        if again or not is_scored(move):
            take_note(move)
            add_note(move, note, replaces_eval=again)
    # A record shows one set of scores, so those of the other moves are set aside too.
    for move in all_moves(game.moves):
        if not labels_in(move.comments):
            add_note(move, Note())
    if review.moves:
        _add_summary(game, review, again=again)
    return game


def _add_summary(game: Game, review: Review, *, again: bool) -> None:
    """Add the summary, unless an earlier one covers it, and remove those that it outdates."""
    new = range(review.moves[0].number, review.moves[-1].number + 1)
    shared = {old: sum(number in old for number in new) for old in summaries_in(game)}
    if len(new) in shared.values() and not again:
        return
    drop_summaries(game, [old for old, n in shared.items() if n and (again or n == len(old))])
    for lesson in review.lessons:
        text = f"{lesson['text']} [%review-lesson {lesson['move']}]"
        game.comments.append(summary_comment(text, new))
    game.closing_comments.extend(summary_comment(f"{text}.", new) for text in _topics(review))


def _note(review: Review, reviewed: ReviewedMove) -> Note:
    note = Note(score_data(reviewed.after), reviewed.mark)
    played, reason = reviewed.played, reviewed.reason
    if not reason:
        return note
    parts = [f"{REVIEW_PREFIX} {review.words_on(reviewed)}"]
    if reviewed.wasted:
        parts.append(f"The mistake wastes {moves_text(reviewed.wasted)}.")
    after, lost = reviewed.after.percent(reviewed.place), reviewed.points_lost
    if lost:
        parts.append(f"{played.move.seat}'s chance falls from {after + lost}% to {after}%.")
    line, chain = _written(reason.better), reason.chain
    # A comment is shown with the position after its move, so a chain must be legal there.
    if chain and chain.seat != played.move.seat:
        parts.append(_arrow("R", chain))
    elif chain:
        is_legal = [can_play(one, chain) for one in positions_along(played.before, reason.better)]
        line[is_legal.index(True)].comments.append(labelled(_arrow("G", chain)))
    note.comments.append(" ".join([*parts, f"[%review-reason {reason.kind}]"]))
    note.lines.append(line)
    return note


def _written(line: Iterable[Move]) -> list[WrittenMove]:
    return [WrittenMove(move.route) for move in line]


def _arrow(colour: str, chain: Move) -> str:
    return drawings_comment([Arrow(colour, chain.numbers[0], chain.numbers[-1])])


def _add_finish(note: Note, finish: Sequence[Move]) -> None:
    """Add a finish as a variation, which stands for the better line if it starts alike."""
    line = _written(finish)
    if note.lines and note.lines[0][0].route == line[0].route:
        line = note.lines[0]
    else:
        note.lines.insert(0, line)
    others = "" if len({move.seat for move in finish}) == 1 else ", if nobody gets in the way"
    line[0].comments.insert(0, labelled(f"{REVIEW_PREFIX} the shortest finish{others}."))


def moves_text(moves: float) -> str:
    """Return `0.8 of a move`, `1 move` or `1.5 moves`."""
    if moves < 1:
        return f"{moves:g} of a move"
    return "1 move" if moves == 1 else f"{moves:g} moves"


def _topics(review: Review) -> list[str]:
    """Return the text of each closing comment. The review must have at least one move."""
    topics = []
    if len(review.moves) < len(review.verdict.moves):
        first, last = review.moves[0], review.moves[-1]
        rounds = f"{round_label(first.played.before)} to {round_label(last.played.before)}"
        topics.append(f"moves {first.number} to {last.number} ({rounds})")
    seats = [*filter(review.moves_of, review.seats)]
    for seat in seats:
        topics += _tally_lines(seat, Tally(review.moves_of(seat)), f"{seat}'s ")
    if review.turning_point:
        topics.append(f"The game turned at {_numbered(review.turning_point.played)}")
    seals = (seal_of(review.moves[-1].played.after, place) for place in range(len(review.seats)))
    topics += map(str, filter(None, seals))
    for seat, finishing in review.finishing.items():
        topics += _finishing_lines(seat, finishing)
    unjudged = listed([seat for seat in seats if seat not in review.finishing], "and")
    if review.finishing and unjudged:
        topics.append(f"No finish is judged for {unjudged}, which had no clear way to the target")
    return topics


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
    for number in finishing.replay():
        parted = finishing.moves[number].before.round
        lines[0] += f". To replay that, take the variation in round {parted}"
    for one in report["wasted"]:
        count = f" ({one['wasted']} moves)" if one["wasted"] > 1 else ""
        wasted.append(_numbered(finishing.moves[one["move"]]) + count)
    if len(wasted) > _LISTED:
        wasted[_LISTED - 1 :] = [f"{len(wasted) - _LISTED + 1} more"]
    if wasted:
        lines.append(f"{seat}'s wasted moves in the finish: {listed(wasted, 'and')}")
    if report["order"]:
        in_order = ", in that order" if len(report["order"]) > 1 else ""
        lines.append(f"{seat}'s shortest finish fills {listed(report['order'], 'and')}{in_order}")
    return lines


def _tally_lines(player: str, tally: Tally, whose: str = "") -> list[str]:
    marks = [counted(count, _MARK_NAMES[mark]) for mark, count in tally.marks.items() if count]
    lines = [f"{player}: accuracy {tally.accuracy}%, {listed(marks, 'and') or 'no mistakes'}"]
    costliest = []
    for move, where in tally.costliest:
        costs = [moves_text(move.wasted)] if move.wasted else []
        if move.points_lost:
            costs.append(f"{counted(move.points_lost, 'point')} of chance")
        costliest.append(f"{where}{_numbered(move.played)} ({', '.join(costs)})")
    if costliest:
        lines.append(f"{whose}costliest: {listed(costliest, 'and')}")
    for kind, count in tally.kinds.most_common(1):
        times = "once" if count == 1 else f"{count} times"
        lines.append(f"{whose}commonest mistake: {KIND_NAMES[kind]}, {times}")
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
