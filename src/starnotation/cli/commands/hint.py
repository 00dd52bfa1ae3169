"""`starnote hint`"""

import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Annotated

import typer

from starnotation.checking.cursor import Cursor, move_number
from starnotation.checking.verdict import Findings, Verdict
from starnotation.cli import options, output
from starnotation.cli.advisor import advisor_from
from starnotation.cli.inputs import ordered_mapping
from starnotation.cli.report import Reporter
from starnotation.cli.select_game import selected_games
from starnotation.engine.hints import DEFAULT_LIMIT, Hint, hint_json, hints_led_by
from starnotation.engine.limits import Limit
from starnotation.formats.json.writer import Json, json_line
from starnotation.formats.reading import ReadOptions
from starnotation.rules.move import Move
from starnotation.rules.position import Position

_NO_HINT = {**dict.fromkeys(("route", "score", "finish", "win", "line", "race")), "exact": False}


@options.with_read_options
def hint(
    path: options.File,
    game: options.GameNumber = None,
    move: options.MoveNumber = None,
    top: Annotated[int, typer.Option(min=1, metavar="K", help="List the best K moves.")] = 1,
    seconds: options.Seconds = None,
    nodes: options.Nodes = None,
    engine: options.Engine = None,
    report_format: options.Format = options.ReportFormat.text,
    ascii_only: options.Ascii = False,
    jobs: options.Jobs = None,
    *,
    read: ReadOptions,
) -> int:
    """Suggest a move, by default for the last position of each game."""
    limit = options.search_limit(seconds, nodes, DEFAULT_LIMIT)
    pending: deque[tuple[Verdict, int]] = deque()

    def positions() -> Iterator[Position | None]:
        for verdict in selected_games(path, read, game):
            made = move_number(verdict, move) if verdict.valid else 0
            pending.append((verdict, made))
            is_over = verdict.outcome and made == len(verdict.moves)
            yield verdict.positions()[made] if verdict.valid and not is_over else None

    reporter = Reporter(sys.stderr)
    with advisor_from(engine, limit) as advisor, ordered_mapping(jobs, done_here=2) as ordered_map:
        requests = (
            (position, advisor(position) if position and advisor else None)
            for position in positions()
        )
        for hints in ordered_map(partial(_hints, limit, top), requests):
            verdict, made = pending.popleft()
            reporter.errors(Findings.of(verdict))
            if report_format is options.ReportFormat.json:
                output.emit(json_line(_as_json(verdict, made, hints)) + "\n")
            elif verdict.valid:
                _draw(Cursor(verdict, made=made), hints, ascii_only)
    return output.FOUND_PROBLEMS if reporter.has_errors else 0


def _hints(limit: Limit, top: int, request: tuple[Position | None, Move | None]) -> list[Hint]:
    position, advised = request
    return hints_led_by(advised, position, limit, top) if position else []


def _as_json(verdict: Verdict, made: int, hints: list[Hint]) -> Json:
    rows = [hint_json(hint) for hint in hints]
    report = Findings.of(verdict).to_json()
    return {
        **{key: report[key] for key in ("file", "game", "valid")},
        "move": made if verdict.valid else None,
        "seat": hints[0].move.seat if hints else None,
        **(rows[0] if rows else _NO_HINT),
        "top": rows,
        "problems": report["problems"],
    }


def _draw(cursor: Cursor, hints: list[Hint], ascii_only: bool) -> None:
    from starnotation.cli.rich_output import appearance_for, print_lines
    from starnotation_viewer.captions import hint_text, line_text
    from starnotation_viewer.scene import Scene
    from starnotation_viewer.terminal.screen import ViewState, draw_printout

    console, position = output.console(sys.stdout), cursor.position
    name = f"game {cursor.verdict.game.source.number}"
    if not hints:
        print_lines(console, [[(f"{name} is over: {cursor.verdict}", "")]])
        return
    state = ViewState(cursor, name, Scene.of_move(position, hints[0].move))
    appearance = appearance_for(console, ascii_only=ascii_only)
    lines = [
        [(f" Hint for {position.seat}: " if not rank else " Or: ", "bold"), (hint_text(one), "")]
        for rank, one in enumerate(hints)
    ]
    if over := hints[0].move.over:
        lines[0].append((f"; over {' '.join(over)}", ""))
    if len(hints[0].line) > 1:
        lines.insert(1, [(" Expected: ", "bold"), (line_text(position, hints[0].line), "")])
    print_lines(console, [*draw_printout(state, appearance, max(console.width, 30)), *lines, []])
