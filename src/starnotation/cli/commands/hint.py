"""`starnote hint`"""

import sys
from collections.abc import Callable
from functools import partial
from itertools import tee
from typing import Annotated

import typer

from starnotation.checking.cursor import Cursor, move_number
from starnotation.checking.verdict import Findings
from starnotation.cli import options, output
from starnotation.cli.advisor import advisor_from, json_report
from starnotation.cli.inputs import ordered_mapping
from starnotation.cli.report import Reporter
from starnotation.cli.select_game import selected_games
from starnotation.engine.hints import DEFAULT_LIMIT, Hint, call, hints_led_by
from starnotation.formats.json.writer import Json
from starnotation.formats.reading import ReadOptions

_NO_HINT = dict.fromkeys(("seat", "route", "score", "finish", "win", "line", "race"))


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
    cursors, asked = tee(
        Cursor(verdict, made=move_number(verdict, move) if verdict.valid else 0)
        for verdict in selected_games(path, read, game)
    )
    reporter = Reporter(sys.stderr)
    with advisor_from(engine, limit) as advisor, ordered_mapping(jobs, done_here=2) as ordered_map:

        def search(cursor: Cursor) -> Callable[[], list[Hint]]:
            if not cursor.verdict.valid or (cursor.verdict.outcome and cursor.is_at_end):
                return list
            advised = advisor(cursor.position) if advisor else None
            return partial(hints_led_by, advised, cursor.position, limit, top)

        for hints, cursor in zip(ordered_map(call, map(search, asked)), cursors, strict=True):
            reporter.errors(Findings.of(cursor.verdict))
            if report_format is options.ReportFormat.json:
                output.emit(json_report(cursor.verdict, _as_json(cursor, hints)))
            elif cursor.verdict.valid:
                _draw(cursor, hints, ascii_only)
    return output.FOUND_PROBLEMS if reporter.has_errors else 0


def _as_json(cursor: Cursor, hints: list[Hint]) -> Json:
    rows = [hint.to_json() for hint in hints]
    best = {"seat": cursor.position.seat, **rows[0]} if rows else {**_NO_HINT, "exact": False}
    return {"move": cursor.made if cursor.verdict.valid else None, **best, "top": rows}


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
    best, *others = hints
    over = f"; over {' '.join(best.move.over)}" if best.move.over else ""
    rows = [(f" Hint for {position.seat}: ", hint_text(best) + over)]
    if len(best.line) > 1:
        rows.append((" Expected: ", line_text(position, best.line)))
    rows += [(" Or: ", hint_text(other)) for other in others]
    state = ViewState(cursor, name, Scene.of_move(position, best.move))
    appearance = appearance_for(console, ascii_only=ascii_only)
    lines = [[(label, "bold"), (text, "")] for label, text in rows]
    print_lines(console, [*draw_printout(state, appearance, max(console.width, 30)), *lines, []])
