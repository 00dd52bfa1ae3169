"""Set up a position by moving any piece to any empty hole, and choosing the seat to move."""

from dataclasses import dataclass, replace

from starnotation.problems.wording import one_of
from starnotation.rules.position import Position
from starnotation_viewer.scene import Scene


@dataclass
class SetupEditor:
    position: Position
    selected: int | None = None

    @property
    def scene(self) -> Scene:
        return Scene(self.position, selected=self.selected)

    @property
    def instructions(self) -> str:
        how = "click a piece, then any empty hole. Type a colour to give it the move"
        return f"setting up, {self.position.seat} to move: {how}. Enter keeps it, and Esc does not."

    def click(self, hole: int) -> None:
        if self.position.cells[hole]:
            self.selected = None if hole == self.selected else hole
        elif self.selected is not None:
            moved = self.position.after_route(bytes((self.selected, hole)))
            self.position = replace(moved, played=self.position.played)
            self.selected = None

    def set_seat_to_move(self, colour: str) -> None:
        seats = self.position.rules.seats
        round_start = self.position.played - self.position.place
        played = round_start + seats.index(one_of(colour, seats))
        self.position = replace(self.position, played=played)
