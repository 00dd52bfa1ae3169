"""A puzzle as JSON: every point that a correct attempt can reach, and the moves at each."""

from starnotation.analysis.solving import Puzzle, Step
from starnotation.checking.rule_tags import tags_for
from starnotation.formats.json.writer import Json
from starnotation.problems.printable import one_line, printable
from starnotation.rules.move import Move
from starnotation_viewer import captions
from starnotation_viewer.page.board_data import marks_json
from starnotation_viewer.scene import Scene

# Rules that the conditions leave out. The board shows the seats and pieces, and `Passes` is only
# there to let the other seats pass.
_UNSTATED_RULES = ("Seats", "Pieces", "Passes")


def puzzle_json(puzzle: Puzzle) -> Json:
    """Return the question, the answer and the steps of a puzzle.

    A step's `accepted` maps each correct move, written as its two ends, to two indexes: that of
    the move in `moves`, and that of the next step in `steps`. Its `replies` index `moves` too.
    """
    steps, accepted = puzzle.accepted_moves()
    indexes: dict[Move, int] = {}

    def index(move: Move) -> int:
        return indexes.setdefault(move, len(indexes))

    steps_json = [
        {
            "accepted": {
                captions.short_move_text(move): [index(move), following]
                for move, following in moves.items()
            },
            "replies": [index(move) for move in step.replies],
            **({"isSolved": True} if step.is_solved else _choices(puzzle, step)),
        }
        for step, moves in zip(steps, accepted, strict=True)
    ]
    return {
        "question": one_line(puzzle.question),
        "conditions": _conditions(puzzle),
        "answer": captions.answer_text(puzzle),
        "isFinish": puzzle.is_finish,
        "length": puzzle.length,
        "steps": steps_json,
        "moves": [
            {"text": f"{move.seat} {move}", **marks_json(Scene.of_move(puzzle.start, move))}
            for move in indexes
        ],
    }


def _conditions(puzzle: Puzzle) -> str:
    """State the rules that the board does not show, which matters most on a printed sheet."""
    sentences = []
    replies = [move for move in puzzle.first.rest if move.seat != puzzle.seat]
    if replies and not any(move.numbers for move in replies):
        sentences.append(f"Only {puzzle.seat} moves.")
    tags = tags_for(puzzle.start.rules)
    if rules := [f"{name} {value}" for name, value in tags.items() if name not in _UNSTATED_RULES]:
        sentences.append(f"Rules: {', '.join(rules)}.")
    return " ".join(sentences)


def _choices(puzzle: Puzzle, step: Step) -> Json:
    """Return where each piece can go, and what the record says about other moves."""
    destinations: dict[int, list[int]] = {}
    remarks = {}
    for move in step.position.legal_moves():
        if move.numbers:
            destinations.setdefault(move.numbers[0], []).append(move.numbers[-1])
        if remark := captions.remark_on(puzzle, step, move):
            remarks[captions.short_move_text(move)] = printable(remark)
    return {"destinations": destinations, "remarks": remarks}
