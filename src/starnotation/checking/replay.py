"""Replay a line of play and its variations through the kernel. Compiled with `replay.pxd`."""

from starnotation.checking.played import Flaw, PlayedLine
from starnotation.record.packed import PackedLine, SpanFinder
from starnotation.rules.kernel import Board
from starnotation.rules.position import Position, outcome_on


def replay(start: Position, finder: SpanFinder, line: PackedLine, flaws: list[Flaw]) -> PlayedLine:
    """Play the line up to its first error, adding what is wrong to `flaws` in text order."""
    board = Board(start.rules.kernel_rules, start.cells, start.played)
    played = PlayedLine(start, finder, line)
    written, rounds, variations = played.given_routes, line.rounds, line.variations
    routes, is_misnumbered = written, False
    for index in range(len(written)):
        route, number = written[index], rounds[index]
        if number is not None and not is_misnumbered:
            stated = number[0]
            if is_misnumbered := stated != board.round:
                flaws.append(("round-number", played, index))
        fault = board.judge(route)
        if fault:
            flaws.append(("illegal", played, index))
        elif board.canonical is not route:
            flaws.append(("route-omitted" if len(route) == 2 else "non-canonical", played, index))
            if routes is written:
                routes = written.copy()
            routes[index] = board.canonical
        # Check the variations even when the main move is illegal: they start before it.
        if variations and index in variations:
            here = Position(start.rules, board.snapshot(), board.played) if index else start
            others = []
            for other in variations[index]:
                others.append(replay(here, finder, other, flaws))
            if not fault:
                played.variations = played.variations or {}
                played.variations[index] = others
        if fault:
            routes = routes[:index]
            break
        board.play(route)
    played.routes = routes
    if line is finder.movetext.line:
        played.final_cells, played.outcome = board.snapshot(), outcome_on(board, start.rules)
    return played
