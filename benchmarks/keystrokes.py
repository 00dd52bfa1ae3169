"""How long `starnote lsp` takes to answer a keystroke, in a file of 1,000 games and of one."""

import statistics
import time

from benchmarks.timing import report
from harness.lsp_client import Editor
from harness.players import won_game
from starnotation import parse_games, to_text

GAMES, DISTINCT_GAMES, KEYSTROKES = 1000, 20, 60
KEYS = {"a letter": "k", "a line end": "\n", "an opening brace": "{"}


class Typist:
    """Types at one place in an editor's text."""

    def __init__(self, editor: Editor, offset: int) -> None:
        self.editor, self.where, self._colours_id = editor, editor.position(offset), ""

    def seconds(self, key: str, with_colours: bool) -> float:
        """Type a key, time the answer, and take the key out again."""
        began = time.perf_counter()
        self._replace(self.where, key, with_colours)
        taken = time.perf_counter() - began
        line, character = self.where["line"], self.where["character"]
        line, character = (line + 1, 0) if key == "\n" else (line, character + 1)
        self._replace({"line": line, "character": character}, "", with_colours)
        return taken

    def _replace(self, end: dict[str, int], text: str, with_colours: bool) -> None:
        self.editor.send_changes({"range": {"start": self.where, "end": end}, "text": text})
        if with_colours:
            answer = self.editor.ask("semanticTokens/full/delta", previousResultId=self._colours_id)
            self._colours_id = answer["resultId"]


def main() -> None:
    distinct = [to_text(next(parse_games(won_game(seed)))) for seed in range(DISTINCT_GAMES)]
    games = [f'[Round "{n}"]\n\n{distinct[n % DISTINCT_GAMES]}\n' for n in range(GAMES)]
    before, game = "".join(games[: GAMES // 2]), games[GAMES // 2]
    with Editor() as small, Editor() as large:
        small.open(game)
        began = time.perf_counter()
        large.open("".join(games))
        report(f"opening {GAMES:,} games, seconds", time.perf_counter() - began)
        at = game.index("\n20. ") + len("\n20. ")
        typists = Typist(small, at), Typist(large, len(before) + at)
        for with_colours in (False, True):
            for name, key in KEYS.items():
                # The two editors take turns, so that other load affects both equally.
                rounds = [
                    [typist.seconds(key, with_colours) for typist in typists]
                    for _ in range(KEYSTROKES)
                ]
                one, many = map(statistics.median, zip(*rounds, strict=True))
                what = f"{name}, problems{' and colours' * with_colours}"
                report(f"{what}: milliseconds in {GAMES:,} games", 1000 * many)
                report(f"{what}: times as long as in one", many / one, at_most=3)


if __name__ == "__main__":
    main()
