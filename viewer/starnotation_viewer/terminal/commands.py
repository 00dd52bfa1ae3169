"""The one table of commands, from which the keys, the typed commands and the help all come.

A *mode* is `view`, `solve` (the viewer, during a puzzle), `edit` or `play`. The viewer takes a
command from one key. The other modes have a line to type in, so there a letter or a word needs
Enter, and only a key that types nothing acts at once.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from rich.text import Text

Mode = Literal["view", "solve", "edit", "play"]


class Command(NamedTuple):
    """A row of the help, in the `modes` that it names.

    `actions` maps names, separated by `|`, to a Textual action: `skip(10)` calls the app's
    `action_skip(10)`. A name is a typed command, or Textual's name for a key. A row without
    actions describes the mouse, or a line that is a move or an edit.
    """

    modes: str
    label: str
    help: str
    actions: Mapping[str, str] = {}


_ALL, _EDITS = "view solve edit play", "edit play"
_TYPED, _FREE = "solve edit play", "view edit play"

# fmt: off
COMMANDS = (
    Command(_TYPED, "k3-m5", "a move, and Enter; start and destination will do"),
    Command("edit", "", "Before the end, it starts a variation"),
    Command(_TYPED, "click", "a piece, then a hole, to move"),
    Command("solve", "Esc", "clear the line, or start the puzzle again"),
    Command("solve", "answer", "show the answer; so does a. Letters need Enter too", {
        "a|answer": "answer"}),
    Command("solve", "piece", "show which piece moves; so does h", {"piece|h|hint": "piece"}),
    Command("play", "back", "or Ctrl-Z: take back your last move", {
        "back|takeback|u|undo|ctrl+z": "take_back"}),
    Command("play", "resign", "give the game up", {"resign": "resign"}),
    Command("edit", "replace …", "another move for this one; the rest stay"),
    Command(_EDITS, "! ?? !?", "mark the move; again takes it off"),
    Command(_EDITS, "# words", "comment; # alone clears; Ctrl-E rewords", {
        "reword|ctrl+e": "reword"}),
    Command("edit", "arrow k3-m5", "an arrow; or: ring m9. Add red, yellow or blue."),
    Command("edit", "", "Again takes it off, and the word alone all"),
    Command(_EDITS, "right-drag", "an arrow. After pen, or pen red, a left one too", {
        "pen|pen green": "pen('G')", "pen red": "pen('R')", "pen yellow": "pen('Y')",
        "pen blue": "pen('B')"}),
    Command("edit", '[Blue "A"]', "set a tag; an empty value takes it off"),
    Command("edit", "resign", "the seat on the prompt resigns; or: resign Blue"),
    Command("edit", "draw", "agree a draw.  win Blue [time]: any winner"),
    Command("edit", "delete", "take back this move and what follows"),
    Command("edit", "promote", "make this variation the main line"),
    Command("edit", "undo redo", "or Ctrl-Z and Ctrl-Y", {
        "ctrl+z": "enter('undo')", "ctrl+y": "enter('redo')"}),
    Command(_EDITS, "setup copy", "move, add and remove pieces; copy this one", {
        "setup": "setup", "copy": "copy_setup"}),
    Command(_FREE, "← →", "a move back or forward; so does the wheel", {
        "left": "skip(-1)", "right": "step_forward",
        "pageup": "skip(-10)", "pagedown": "skip(10)"}),
    Command(_FREE, "g G", "the start, the end; so do Home and End", {
        "g|home": "skip(-999_999_999)", "G|end": "skip(999_999_999)"}),
    Command(_FREE, "12  12.", "go to move 12 (#12 in the list); to round 12"),
    Command(_FREE, "↑ ↓ Esc", "choose among variations (+ in the list); leave", {
        "up": "choose(-1)", "down": "choose(1)", "escape": "leave"}),
    Command(_EDITS, "", "or else: earlier lines; clear the line"),
    Command("view", "r", "review the game; the file is not changed", {"r": "review"}),
    Command(_EDITS, "review", "mark and explain the mistakes", {"r|review": "review"}),
    Command(_FREE, "[ ]", "the mark before, the next", {
        "[|left_square_bracket": "mark(-1)", "]|right_square_bracket": "mark(1)"}),
    Command(_FREE, "L", "a review's next lesson, from before the mistake", {"L|lesson": "lesson"}),
    Command("view", "x", "practise the mistakes of the seat at the bottom", {
        "x": "practise", "enter": "next_puzzle"}),
    Command("view", "m", "try a move; or click a piece, then a hole", {"m": "try_move"}),
    Command("view", "P", "play on from here, against the computer", {"P": "play_on"}),
    Command("view", "space", "play or pause; + and - set the speed", {
        "space": "autoplay", "plus|equals_sign": "speed(2)", "minus": "speed(0.5)"}),
    Command(_ALL, "f t", "flip the board; turn it to the next seat", {
        "f|flip": "flip", "t|turn": "turn"}),
    Command("view solve", "n p l", "the next game, the previous, the list", {
        "n|next|skip": "open(1)", "p|previous": "open(-1)", "l|list": "list"}),
    Command(_EDITS, "n p new", "another game of the file.  reload: reread it", {
        "n": "open(1)", "p": "open(-1)", "reload": "open(0)", "new": "new"}),
    Command(_FREE, "h", "hints on or off", {"h|hint": "hints"}),
    Command(_ALL, "c", "tags, and comments in full (* in the list)", {"c|comments": "comments"}),
    Command("view", "click", "a move or the graph, to go there"),
    Command("view solve", "q ?", "quit; this help", {
        "q|quit": "quit", "?|question_mark|help|f1": "help"}),
    Command(_EDITS, "quit help", "or Ctrl-Q, F1. Every change is already saved", {
        "q|quit|exit": "quit", "help|f1": "help"}),
    Command("solve", "Enter x", "afterwards: the next puzzle; this one again"),
    Command(_ALL, "", ""),
    Command(_ALL, "× 1 2 [B]", "a move's start, landings and destination"),
    Command(_ALL, "* (C)", "the holes of a better move; a piece hopped"),
    Command(_ALL, "↗ ◥ {B}", "an arrow, its head, a ring; colours in the key"),
    Command(_ALL, "!C! >·< ○", "a squatter, a fault, an empty hole of a target"),
)
# fmt: on


def action_for(mode: Mode, name: str) -> str | None:
    for command in COMMANDS:
        for names, action in command.actions.items():
            if mode in command.modes and name in names.split("|"):
                return action
    return None


def help_lines(mode: Mode) -> list[Text]:
    return [
        Text.assemble((f" {command.label:12}", "bold"), command.help)
        for command in COMMANDS
        if mode in command.modes
    ]
