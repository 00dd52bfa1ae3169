"""Write the manual's pictures and its page of problem codes: `make docs`."""

import textwrap
from collections.abc import Iterator
from html import escape
from pathlib import Path

from rich.console import Console

from starnotation.cli.commands.explain import example_lines
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import cut_file, cut_games
from starnotation.problems.explanations import EXPLANATIONS
from starnotation.problems.problem import ERRORS, WARNINGS
from starnotation.rules import board
from starnotation_viewer import palette
from starnotation_viewer.pictures import drawing, svg
from starnotation_viewer.pictures.drawing import Disc, Label, Shape
from starnotation_viewer.terminal.library import Library
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.screen import draw_screen
from starnotation_viewer.terminal.view_app import ViewApp

FOLDER = Path(__file__).parent
A4 = (794, 1123)
_CELL = (9, 18)
_BACKGROUND, _FOREGROUND = "#15181d", "#dde1e6"


def viewer() -> str:
    """The viewer's own screen at 80x24. Each character is placed, so that any font lines up."""
    options = ReadOptions()
    games = cut_games(cut_file(FOLDER.parent / "samples" / "annotated.txt", options))
    app = ViewApp(Library(games, options), 1, 19, Look())
    console, shapes = Console(), []
    for y, line in enumerate(draw_screen(app.dressed(), app.look, 80, 24).lines):
        for x, sign in enumerate(line.plain):
            style = line.get_style_at_offset(console, x)
            ink = style.color.get_truecolor().hex if style.color else _FOREGROUND
            ground = style.bgcolor.get_truecolor().hex if style.bgcolor else None
            ink, ground = (_BACKGROUND, ink) if style.reverse else (ink, ground)
            shapes += _cell(x + 1, y + 0.5, sign, ink, ground, style.bold, style.dim)
    width, height = 82 * _CELL[0], 25 * _CELL[1]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-size="15" '
        'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" '
        'text-anchor="middle" shape-rendering="crispEdges">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="{_BACKGROUND}"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _cell(
    x: float, y: float, sign: str, ink: str, ground: str | None, bold: object, dim: object
) -> Iterator[str]:
    (width, height), faded = _CELL, ' opacity="0.45"' if dim else ""

    def block(left: float, top: float, right: float, fill: str) -> str:
        place = f'x="{(x + left) * width:g}" y="{(y + top) * height:g}"'
        size = f'width="{(right - left) * width:g}" height="{(1 - top) * height:g}"'
        return f'<rect {place} {size} fill="{fill}"{faded}/>'

    if ground:
        yield block(0, 0, 1, ground)
    if sign in "▐▌":
        yield block(0.5, 0, 1, ink) if sign == "▐" else block(0, 0, 0.5, ink)
    elif sign in (bars := "▁▂▃▄▅▆▇"):
        yield block(0, 1 - (bars.index(sign) + 1) / 8, 1, ink)
    elif sign != " ":
        weight = ' font-weight="bold"' if bold else ""
        place = f'x="{(x + 0.5) * width:g}" y="{(y + 0.78) * height:g}"'
        yield f'<text {place} fill="{ink}"{weight}>{escape(sign)}</text>'


def printable_board() -> Iterator[Shape]:
    """Every hole by name, above a score sheet for sixty rounds."""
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
        yield drawing.Path([(578, y + 8), (750, y + 8)], rule, 1)
    for column in range(3):
        left, top = 44 + 240 * column, 656
        for offset, seat in ((77, "Blue"), (176, "Coral")):
            yield Label((left + offset, top - 10), seat, 12, ink, bold=True)
        for offset in (0, 28, 127, 226):
            yield drawing.Path([(left + offset, top), (left + offset, top + 420)], rule, 1)
        for row in range(21):
            yield drawing.Path([(left, top + 21 * row), (left + 226, top + 21 * row)], rule, 1)
            if row:
                yield Label((left + 14, top + 21 * row - 10), str(20 * column + row), 11, ink)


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
        for code, summary in codes.items():
            rule, example, fix = EXPLANATIONS[code]
            yield f"### {code}"
            yield textwrap.fill(f"{summary} {rule}", 100)
            if example:
                yield "\n".join(["```", *map(str.rstrip, example_lines(code)), "```"])
            yield textwrap.fill(
                f"**Fix:** {fix}".replace("\\", "\\\\"), 100, break_on_hyphens=False
            )


def made() -> dict[str, str]:
    sheet = svg.document(printable_board(), "Labelled board and score sheet", A4, "#ffffff")
    codes = "\n\n".join(problem_codes()) + "\n"
    return {"viewer.svg": viewer(), "score-sheet.svg": sheet, "problems.md": codes}


if __name__ == "__main__":
    for name, text in made().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
