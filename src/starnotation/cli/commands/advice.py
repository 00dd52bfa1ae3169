"""`hint`, `review` and `puzzles`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import tee

from starnotation.checking.cursor import Cursor, MoveRange, move_number
from starnotation.checking.verdict import Findings, Verdict
from starnotation.cli.destination import destination
from starnotation.cli.inputs import Files, ordered_mapping, selected_games
from starnotation.cli.options import (
    ASCII,
    GAME,
    JOBS,
    MOVE,
    OUTPUT,
    File,
    IsJson,
    Read,
    advisor_from,
    flag,
    option,
)
from starnotation.cli.output import emit, print_message, print_text, progress
from starnotation.cli.report import Reporter
from starnotation.editing.tidy import to_text
from starnotation.engine.hints import DEFAULT_LIMIT as _HINT_LIMIT
from starnotation.engine.hints import Hint, call, hints_led_by
from starnotation.engine.limits import Limit, choose_limit
from starnotation.formats.json.writer import Json, json_line
from starnotation.problems.wording import counted, listed

# Every engine supports a time limit, but not all support a node limit.
_EXTERNAL_LIMIT = Limit(seconds=0.1)
_NO_REVIEW: dict[str, object] = {
    "moves": [],
    "seats": {},
    "lessons": [],
    "turned": None,
    "finishing": {},
}
_NO_HINT = dict.fromkeys(("seat", "route", "score", "finish", "win", "line", "race", "sealed"))
_SEARCHES_IN_FLIGHT = 1000

_SECONDS = option("SECONDS", "The time for each position.", "--time")
_NODES = option("N", "Nodes to search for each position; gives the same answer every run.", min=1)
_ENGINE = option("COMMAND", "Take moves from this CCP engine; starnote scores them.")


def hint(
    path: File,
    is_json: IsJson,
    read: Read,
    game: int | None = GAME,
    move: str | None = MOVE,
    top: int = option("K", "List the best K moves.", default=1, min=1),
    seconds: float | None = _SECONDS,
    nodes: int | None = _NODES,
    engine: str | None = _ENGINE,
    ascii_only: bool = ASCII,
    jobs: int | None = JOBS,
) -> int:
    """Suggest a move, by default for the last position of each game."""
    limit = choose_limit(seconds, nodes, _HINT_LIMIT)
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
            if is_json:
                emit(_json_report(cursor.verdict, _as_json(cursor, hints)))
            elif cursor.verdict.valid:
                _draw(cursor, hints, ascii_only)
    return reporter.status


def _as_json(cursor: Cursor, hints: list[Hint]) -> Json:
    rows = [hint.to_json() for hint in hints]
    best = {"seat": cursor.position.seat, **rows[0]} if rows else {**_NO_HINT, "exact": False}
    return {"move": cursor.made if cursor.verdict.valid else None, **best, "top": rows}


def _json_report(verdict: Verdict, fields: Json) -> str:
    """Return a game's line of `--format json`."""
    report = Findings.of(verdict).to_json()
    head = {key: report[key] for key in ("file", "game", "valid", "problems")}
    return json_line(head | fields) + "\n"


def _draw(cursor: Cursor, hints: list[Hint], ascii_only: bool) -> None:
    from starnotation.cli.boards import print_position
    from starnotation_viewer.captions import hint_text, line_text
    from starnotation_viewer.scene import Scene
    from starnotation_viewer.terminal.screen import ViewState

    position, name = cursor.position, f"game {cursor.verdict.game.source.number}"
    if not hints:
        print_text(f"{name} is over: {cursor.verdict}\n")
        return
    best, *others = hints
    over = f"; over {' '.join(best.move.over)}" if best.move.over and not best.sealed else ""
    lines = [[(f" Hint for {position.seat}: ", "bold"), (hint_text(best) + over, "")]]
    if len(best.line) > 1:
        label = " Finish: " if best.finish and len(position.rules.seats) == 1 else " Expected: "
        lines.append([(label, "bold"), (line_text(position, best.line), "")])
    lines += [[(" Or: ", "bold"), (hint_text(other), "")] for other in others]
    print_position(ViewState(cursor, name, Scene.of_move(position, best.move)), ascii_only)
    Reporter(sys.stdout).print(*lines, [])


def review(
    path: File,
    is_json: IsJson,
    read: Read,
    game: int | None = GAME,
    seconds: float | None = _SECONDS,
    nodes: int | None = _NODES,
    moves: str | None = option(
        "FIRST-LAST", "Review only these moves, as in 20-40, or by round: 10.-20..."
    ),
    again: bool = flag("--again", "Replace an earlier review."),
    engine: str | None = _ENGINE,
    jobs: int | None = JOBS,
    out: str | None = OUTPUT,
) -> int:
    """Print the record with scores, and with each mistake marked and explained."""
    from starnotation.reviewing.notes import PlayerTotals, annotated
    from starnotation.reviewing.review import DEFAULT_LIMIT, review_game

    limit = choose_limit(seconds, nodes, DEFAULT_LIMIT)
    move_range = MoveRange() if moves is None else MoveRange.parse(moves)
    reporter, players = Reporter(sys.stderr), PlayerTotals()
    with (
        destination(
            out, [path], "json" if is_json else "text", None if is_json else read
        ) as target,
        advisor_from(engine, choose_limit(seconds, nodes, _EXTERNAL_LIMIT)) as advisor,
        ordered_mapping(jobs, done_here=4) as ordered_map,
    ):
        for verdict in selected_games(path, read, game):
            reporter.errors(Findings.of(verdict))
            found = None
            if verdict.valid:
                found = review_game(
                    verdict,
                    limit,
                    move_range.numbers_in(verdict),
                    advisor=advisor,
                    map_searches=ordered_map,
                    progress=partial(progress.draw, f"game {verdict.game.source.number}", total=1),
                )
                players.add(found)
            if is_json:
                target.write(_json_report(verdict, found.to_json() if found else _NO_REVIEW))
            elif found:
                target.add_game(to_text(annotated(found, again=again)))
            else:
                target.pass_over(verdict)
        target.settle(reporter, has_result=is_json or players.games > 0)
    if players.games > 1:
        print(players, file=sys.stderr)
    return reporter.status


def puzzles(
    inputs: Files,
    player: list[str] | None = option("NAME", "Use only this player's mistakes."),
    theme: list[str] | None = option(
        "THEME", "Use only finish, chain, ladder or a review's kind of mistake, such as straggler."
    ),
    limit: int | None = option("N", "Stop after N puzzles.", min=1),
    jobs: int | None = JOBS,
    out: str | None = OUTPUT,
) -> int:
    """Print puzzles from the positions in which a player went wrong, easiest first."""
    from starnotation.archive.puzzles import PuzzleSet

    puzzle_set = PuzzleSet(player or (), theme or (), limit)
    with destination(out, inputs.names, "text") as target, ordered_mapping(jobs, 0) as ordered_map:
        # A few searches take far longer than the rest, which must not wait for them.
        ordered_map = replace(ordered_map, in_flight=_SEARCHES_IN_FLIGHT)
        for findings, verdict in inputs.checked(lambda verdict: verdict, jobs=1):
            inputs.reporter.errors(findings)
            draw = partial(progress.draw, f"game {findings.source.number}", total=1)
            puzzle_set.add(verdict, ordered_map, draw)
            if puzzle_set.is_full:
                break
        for puzzle in puzzle_set.in_order():
            target.add_game(to_text(puzzle))
        searched = puzzle_set.games_searched
        if player and not searched:
            print_message(f"no valid game has a player named {listed(player)}")
        elif searched and not target.games:
            print_message(f"no puzzles were found in {counted(searched, 'game')}")
        return target.settle(inputs.reporter, has_result=target.games > 0)
