"""Write the manual's pictures and its page of problem codes: `make docs`."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from docs.screen_picture import picture_of
from starnotation.cli.commands.checking import example_lines
from starnotation.formats.reading import ReadOptions
from starnotation.paths import Selection
from starnotation.problems.explanations import EXPLANATIONS
from starnotation.problems.problem import ERRORS, WARNINGS
from starnotation.rules import board
from starnotation_viewer import palette
from starnotation_viewer.pictures import drawing
from starnotation_viewer.pictures.drawing import Disc, Label, Shape
from starnotation_viewer.pictures.drawing import Path as Line
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.screen import draw_screen
from starnotation_viewer.terminal.view_app import GameList, ViewApp

FOLDER = Path(__file__).parent
A4 = (794, 1123)


def viewer() -> str:
    """The viewer's own screen, early in a game, after a chain that is easy to follow."""
    sample = str(FOLDER.parent / "samples" / "filled-win.txt")
    game_list = GameList(sample, Selection((), ()), ReadOptions())
    moves = game_list.verdict(1).moves
    pictured = next(made for made, played in enumerate(moves, 1) if len(played.move.route) > 2)
    app = ViewApp(game_list, 1, pictured, Appearance())
    return picture_of(draw_screen(app.full_state(), app.appearance, 124, 42).lines)


def printable_board() -> Iterator[Shape]:
    """Every hole by name, above a score sheet for a hundred rounds."""
    ink, rule, shift = "#000000", "#999999", (A4[0] - drawing.WIDTH) / 2
    homes = {hole: colour for colour in board.COLOURS for hole in board.corner(colour, 10)}
    for hole, (x, y) in enumerate(drawing.CENTRES):
        ring = palette.SEAT[homes[hole]] if hole in homes else rule
        yield Disc((x + shift, y), 16, None, ring, 3 if hole in homes else 1)
        yield Label((x + shift, y), board.NAMES[hole], 13, ink)
    for colour in board.COLOURS:
        x, y = drawing.CENTRES[board.tip(colour)]
        is_side = colour not in ("Blue", "Coral")
        outward = 48 if x >= drawing.WIDTH / 2 else -48
        yield Label((x + shift + (outward if is_side else 48), y), colour, 14, ink, bold=True)
    yield Label((150, 70), "Star halma score sheet", 18, ink, bold=True)
    yield Label((150, 96), "Write each move as its start and", 13, ink)
    yield Label((150, 114), "destination, as in k3-m5.", 13, ink)
    for index, field in enumerate(("Event", "Date", "Blue", "Coral", "Result")):
        y = 60 + 26 * index
        yield Label((550, y), field, 13, ink)
        yield Line([(578, y + 8), (750, y + 8)], rule, 1)
    for column in range(4):
        left, top = 38 + 181 * column, 648
        for offset, seat in ((62, "Blue"), (137, "Coral")):
            yield Label((left + offset, top - 10), seat, 12, ink, bold=True)
        for offset in (0, 25, 100, 175):
            yield Line([(left + offset, top), (left + offset, top + 16 * 25)], rule, 1)
        for row in range(26):
            yield Line([(left, top + 16 * row), (left + 175, top + 16 * row)], rule, 1)
            if row:
                yield Label((left + 13, top + 16 * row - 8), str(25 * column + row), 10, ink)
    yield Label((68, 1072), "Ended by", 13, ink, bold=True)
    endings = (
        "filled",
        "anti-blocking",
        "resignation",
        "time",
        "forfeit",
        "agreement",
        "move-limit",
    )
    for index, ending in enumerate(endings):
        x = 116 + 94 * index
        yield Disc((x, 1072), 5, None, ink, 1)
        yield Label((x + 10 + 2.9 * len(ending), 1072), ending, 11, ink)


def problem_codes() -> Iterator[str]:
    yield "# Problem codes"
    yield (
        "An error makes a game invalid, and a warning does not. A move gets the first error that\n"
        "applies, in the order below, with its legs tried in turn. An error ends the check of its\n"
        "line of play; other lines and other games are still checked. `starnote explain CODE`\n"
        "prints any entry. `make docs` writes this page."
    )
    for heading, codes in (("Errors", ERRORS), ("Warnings", WARNINGS)):
        yield f"## {heading}"
        for code in codes:
            summary, rule, example, fix = EXPLANATIONS[code]
            yield f"### {code}"
            yield textwrap.fill(f"{summary} {rule}", 100)
            if example:
                yield "\n".join(["```", *map(str.rstrip, example_lines(code)), "```"])
            yield textwrap.fill(
                f"**Fix:** {fix}".replace("\\", "\\\\"), 100, break_on_hyphens=False
            )


def made() -> dict[str, str]:
    sheet = drawing.document(
        printable_board(), "Labelled board and score sheet", A4, paper="#ffffff"
    )
    codes = "\n\n".join(problem_codes()) + "\n"
    return {"viewer.svg": viewer(), "score-sheet.svg": sheet, "problems.md": codes}


if __name__ == "__main__":
    for name, text in made().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
