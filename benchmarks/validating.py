"""`validate` on JSON lines against python-chess, and on two cores against one."""

from benchmarks import corpus
from benchmarks.archives import chess_moves, moves_in, read_pgn, starnote
from benchmarks.timing import least_seconds, report

_SAMPLE_GAMES = 3_000
_COPIES = 10


def json_lines() -> None:
    chess, sample = corpus.chess_games(), corpus.first(corpus.plain(), _SAMPLE_GAMES)
    commands = {
        "python-chess": read_pgn(chess),
        "ours": starnote("validate", corpus.json_lines()),
        "compact": starnote("validate", corpus.compact_json_lines(_SAMPLE_GAMES)),
    }
    seconds = least_seconds(commands, runs=3)
    baseline = chess_moves(chess) / seconds["python-chess"]
    report("python-chess, moves a second", baseline)
    rate = moves_in(corpus.plain()) / seconds["ours"]
    report("validate, JSON lines / python-chess", rate / baseline, at_least=8)
    rate = moves_in(sample) / seconds["compact"]
    report("validate, JSON lines in another layout / python-chess", rate / baseline)


def two_cores() -> None:
    for copies in (1, _COPIES):
        paths = [corpus.plain()] * copies
        commands = {str(jobs): starnote("validate", *paths, jobs=jobs) for jobs in (1, 2)}
        one, two = least_seconds(commands, runs=5 if copies == 1 else 2).values()
        name = f"validate, {copies * corpus.GAMES:,} games: two jobs / one, in speed"
        report(name, one / two, at_least=1.7)


if __name__ == "__main__":
    json_lines()
    two_cores()
