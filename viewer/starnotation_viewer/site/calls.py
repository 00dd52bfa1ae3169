"""What the site's scripts ask of the library. It runs in the web worker, and decides everything.

A *call* is a public function of this module. It takes a record's text and answers with JSON's
values. The *desk* is the board at which one game is written down or played.
"""

import io
import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import lru_cache

from starnotation.checking import check as checking
from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Findings, Verdict
from starnotation.editing.compose import legal_part, new_game
from starnotation.editing.editor import Editor, enter
from starnotation.editing.nodes import Node
from starnotation.editing.tidy import require_valid, reserve_bytes, tidy, to_text
from starnotation.engine.hints import analyse
from starnotation.engine.levels import Opponent
from starnotation.engine.limits import Limit
from starnotation.files.read import EncodingError, parse_games, text_in
from starnotation.files.rewrite import Draft, RecordFile, repair_games
from starnotation.files.write import write_games
from starnotation.formats.json.writer import Json
from starnotation.formats.reading import ReadOptions
from starnotation.notation.write import write
from starnotation.repairing import apply
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.legality import judge, legal_move
from starnotation.rules.move import Move
from starnotation.rules.position import round_label
from starnotation.rules.results import Ending
from starnotation_viewer import captions
from starnotation_viewer.page.web_page import scene_json, seating_json
from starnotation_viewer.scene import Scene

# The higher levels would take more than a few seconds on a phone.
COMPUTERS = {f"starnote level {level}": level for level in range(1, 7)}
_THINKING = Limit(seconds=2)


def answer(name: str, arguments: list[object]) -> str:
    """Make a call, and return JSON with its `value`, or with the `error` that refuses it."""
    arguments = [bytes(one) if isinstance(one, memoryview) else one for one in arguments]
    try:
        return json.dumps({"value": globals()[name](*arguments)})
    except (ValueError, OSError) as error:
        return json.dumps({"error": str(error)})


@lru_cache(maxsize=1)
def _verdicts(text: str | bytes) -> list[Verdict]:
    return [checking.check(game) for game in parse_games(text)]


def check(text: str | bytes) -> list[Json]:
    return [Findings.of(verdict).to_json() for verdict in _verdicts(text)]


def convert(text: str | bytes, format: str) -> str:
    output = io.StringIO()
    write_games(output, _verdicts(text), format=format)
    return output.getvalue()


def decode(data: bytes) -> str:
    try:
        return "".join(text_in(io.BytesIO(data)))
    except EncodingError as error:
        raise ValueError(f"line {error.line} is not UTF-8; save the file as UTF-8") from None


def describe(text: str) -> Json:
    first, *others = _verdicts(text)
    valid = sum(verdict.valid for verdict in _verdicts(text))
    summary = f"{valid} of {len(others) + 1} games are valid" if others else str(first)
    return {"title": captions.title(first), "summary": summary}


def replay(text: str) -> str:
    """Return the data of a page that replays the legal part of each game that has one."""
    parts = [*map(legal_part, _verdicts(text))]
    output = io.StringIO()
    write_games(output, [part for part in parts if part.valid] or parts, format="html")
    return output.getvalue().partition('id="game-data">')[2].partition("</script>")[0]


def problem_board(text: str, game: int, index: int) -> Json | None:
    problem = _verdicts(text)[game].problems[index]
    return _drawn(Scene.of_problem(problem.position, problem)) if problem.position else None


def _drawn(scene: Scene) -> Json:
    return {"seating": seating_json(scene.position.rules), "view": scene_json(scene)}


def repair(text: str) -> Json:
    """Return the repaired text, and what was done. JSON is repaired whole or not at all."""
    if _verdicts(text)[0].game.source.format == "text":
        draft = Draft(RecordFile("the record", ReadOptions(), text.encode()))
        outcomes = [outcome for _, outcome in repair_games(draft, require_record=False)]
        text = b"".join(draft.new).decode()
    else:
        outcomes = [*map(apply.repair, _verdicts(text))]
        failures = [outcome for outcome in outcomes if not outcome.valid]
        if not failures:
            text = "\n".join(to_text(outcome.game) for outcome in outcomes)
        outcomes = failures or outcomes
    return {"text": text, "games": [outcome.to_json() for outcome in outcomes if outcome.remark]}


def start(tags: dict[str, str], computer: str, seat: str) -> str:
    """Return a game with no moves. A `computer` gets every seat but the person's."""
    game = new_game(tags={"Date": f"{date.today():%Y.%m.%d}", **tags, "Result": "*"})
    position, _ = require_valid(checking.check(game))
    seats = position.rules.seats
    if computer:
        if seat not in seats:
            raise ValueError(f"{seat} has no seat in this game, which is for {', '.join(seats)}")
        game.set_tag("HumanSeat", seat)
        for other in seats:
            if other != seat:
                game.set_tag(other, computer)
    return to_text(game)


class Desk:
    """One game and a place in it. Its public methods are what a visitor does at the board.

    A move at the end goes straight to the game's last node, so that a long game answers as quickly
    as a short one. Every other change goes through an `Editor`, which checks the whole game.
    """

    def __init__(self, text: str) -> None:
        self.past: list[str] = []  # The texts that Undo goes back to.
        self._open(text)

    def _open(self, text: str) -> None:
        verdict, *others = _verdicts(text)
        if others or not verdict.valid:
            raise ValueError("the board takes a record of one valid game; see Check")
        self.text = text
        self._opponents = {name: Opponent(n, random.Random()) for name, n in COMPUTERS.items()}
        self._follow(Editor(verdict, lambda _: None))

    def _follow(self, editor: Editor) -> None:
        cursor = editor.cursor
        self._node = Node.at(tidy(cursor.verdict), cursor)
        # This measures the game, which the next move then need not.
        reserve_bytes(self._node.game, 1)
        self._scene = Scene.at(cursor)
        self._is_open_end = cursor.is_at_end and not cursor.path and not cursor.verdict.outcome
        self._title = captions.title(cursor.verdict)
        self._caption = f"{captions.last_move_text(cursor)} {captions.variation_text(cursor)}"
        self._comment = editor.words
        self._notice = " ".join([captions.ending_text(cursor), *editor.notices])

    @contextmanager
    def _editor(self) -> Iterator[Editor]:
        saved = [self.text]
        verdict = checking.check(self._node.game)
        editor = Editor(verdict, saved.append)
        editor.cursor = Cursor(verdict, *self._node.place)
        yield editor
        self.text = saved[-1]
        self._follow(editor)

    def _computer(self, seat: str) -> Opponent | None:
        """A record of a match names levels too, but it has no `HumanSeat`."""
        tags = self._node.game.tags
        is_against_computer = tags.get("HumanSeat", seat) != seat
        return self._opponents.get(tags.get(seat, "")) if is_against_computer else None

    def _awaited(self) -> Opponent | None:
        return self._computer(self._node.position.seat) if self._is_open_end else None

    def _append(self, move: Move) -> None:
        before, game = self._node.position, self._node.game
        self._node = self._node.play(move)
        if not before.place:
            game.moves[-1].round = before.round
            game.moves[-1].opens_round = True
        self.text = write(game)
        self._scene = Scene.of_move(self._node.position, move)
        self._caption = f"{round_label(before)} {move.seat} {move}{captions.hop_count_text(move)}"
        self._comment = self._notice = ""
        if self._node.outcome:
            self.step(0)

    def tap(self, hole: int) -> None:
        """Select a piece, or move the selected piece to an empty hole."""
        position, selected = self._node.position, self._scene.selected
        if self._node.outcome:
            raise ValueError("the game is over; Undo takes that back")
        if hole == selected:
            self._scene = replace(self._scene, selected=None, destinations=())
        elif position.owner(hole) == position.seat:
            ends = tuple(position.routes_from(hole))
            self._scene = replace(self._scene, selected=hole, destinations=ends)
        elif selected is None:
            raise ValueError(f"tap a {position.seat} piece, and then the hole where it ends")
        elif self._is_open_end and not self._awaited():
            self._append(legal_move(position, f"{board.NAMES[selected]}-{board.NAMES[hole]}"))
        else:
            self.type(f"{board.NAMES[selected]}-{board.NAMES[hole]}")

    def type(self, line: str) -> None:
        with self._editor() as editor:
            enter(editor, line)
            for played in editor.cursor.verdict.moves[len(self._node.game.moves) :]:
                if self._computer(played.move.seat):
                    raise ValueError(f"the computer plays {played.move.seat}")

    def comment(self, text: str) -> None:
        with self._editor() as editor:
            editor.reword(text)

    def tag(self, name: str, value: str) -> None:
        with self._editor() as editor:
            editor.tag(name, value)

    def finish(self, winner: Seat, ending: Ending) -> None:
        with self._editor() as editor:
            editor.finish(winner or None, ending)

    def step(self, moves: int) -> None:
        with self._editor() as editor:
            editor.cursor = editor.cursor.at(editor.cursor.number + moves)

    def undo(self) -> None:
        """Undo a change. With none to undo, as after a reload, take back the ending or a move."""
        if self.past:
            self._open(self.past.pop())
            return
        with self._editor() as editor:
            editor.cursor = Cursor(editor.cursor.verdict).end()
            made = editor.cursor.made
            editor.delete()
            while 0 < editor.cursor.made < made and self._computer(editor.cursor.position.seat):
                editor.delete()

    def reply(self) -> None:
        opponent = self._awaited()
        if opponent:
            self._append(opponent.hint(self._node.position, _THINKING).move)

    def hint(self) -> None:
        for hint in analyse(self._node.position, seconds=1):
            self._scene = replace(self._scene, better=hint.move.numbers)
            self._notice = f"Hint: {captions.hint_text(hint)}"

    def state(self) -> Json:
        position, tags = self._node.position, self._node.game.tags
        people = [seat for seat in position.rules.seats if not self._computer(seat)]
        return {
            **_drawn(self._scene),
            "text": self.text,
            "title": self._title,
            "caption": self._caption,
            "notice": self._notice.strip() or f"{position.seat}: tap a piece, then its last hole.",
            "fields": {"comment": self._comment}
            | {name: tags.get(name, "") for name in ("Event", *people)},
            "bottom": people[0] if len(people) == 1 else "Blue",
            "isOver": bool(position.outcome),
            "canPass": isinstance(judge(position, ()), Move),
            "isAwaited": bool(self._awaited()),
        }


_desk: Desk | None = None


def edit(text: str, action: str, *arguments: object) -> Json:
    """Do something at the desk, which is set up again if it has another text."""
    global _desk
    if not _desk or text != _desk.text:
        _desk = Desk(text)
    getattr(_desk, action)(*arguments)
    if text != _desk.text and action not in ("undo", "reply"):
        _desk.past.append(text)
    return _desk.state()
