"""Other programs' records. Ours are written here in the same shapes."""

import json
from itertools import pairwise

import pytest

from starnotation.rules import board
from support import REAL, codes, ends, needs_real_records, run, sample, verdict, verdicts

TRUE = verdict(sample("filled-win"))
OTHER = verdict(sample("annotated"))

# Written out from the schemes' definitions, not taken from the reader's tables.
SCHEMES = {
    "number": lambda x, row: [board.HOLE_AT[x, row]],
    "number-from-1": lambda x, row: [board.HOLE_AT[x, row] + 1],
    "doubled": lambda x, row: [row, x],
    "doubled-8": lambda x, row: [row, x - 4],
    "doubled-swapped": lambda x, row: [x, row],
    "offset": lambda x, row: [row, (x + 4 - row % 2) // 2],
    "offset-6": lambda x, row: [row, (x + 4 - row % 2) // 2 - 2],
    "axial": lambda x, row: [(x - 12 - (row - 8)) // 2, row - 8],
}


def routes_in(scheme, game=TRUE):
    point = SCHEMES[scheme]
    return [[point(*board.COORDINATES[hole]) for hole in one.move.numbers] for one in game.moves]


def bare(point):
    return point[0] if len(point) == 1 else point


def text(point):
    return str(point[0]) if len(point) == 1 else str(tuple(point))


def cells(point):
    return ",".join(map(str, point))


def lines(line):
    return lambda routes: "\n".join(line(n, route) for n, route in enumerate(routes, 1)) + "\n"


def objects(one, wrap=lambda moves: moves):
    return lambda routes: json.dumps(wrap([one(n, r) for n, r in enumerate(routes)]), indent=1)


SHAPES = {
    "clicks": lambda routes: json.dumps([bare(p) for r in routes for p in (r[0], r[-1])]),
    "pairs": objects(lambda n, r: [bare(r[0]), bare(r[-1]), n % 2]),
    "paths": objects(lambda n, r: [*map(bare, r)]),
    "nested": objects(
        lambda n, r: {"turn": n, "to": bare(r[-1]), "from": bare(r[0]), "ms": 0.5},
        lambda moves: {"board": [[0] * 17] * 17, "state": {"history": moves}},
    ),
    "strings": objects(lambda n, r: "-".join(map(text, r))),
    "events": lines(
        lambda n, r: (
            f'{{"event": "tick", "n": {n}}}\n'
            + json.dumps({"event": "move", "path": [*map(bare, r)]})
        )
    ),
    "csv": lambda routes: (
        "ply,player,from,to,seconds\n"
        + lines(lambda n, r: f"{n},P{n % 2},{cells(r[0])},{cells(r[-1])},{n / 2:g}")(routes)
    ),
    "quoted csv": lines(lambda n, r: f'{n};"{text(r[0])}";"{text(r[-1])}"'),
    "log": lambda routes: (
        "Version 1-2, 2026-04-13\n"
        + lines(
            lambda n, r: (
                f"[2026-04-13 14:10:23] MOVE {n}: p{n % 2} {text(r[0])}->{text(r[-1])} [2ms]\n"
                f"[2026-04-13 14:10:23] SCORE {n}-{n + 7}"
            )
        )(routes)
    ),
    "words": lines(lambda n, r: f"Turn {n}: red moves from {text(r[0])} to {text(r[-1])}."),
    "coloured": lines(lambda n, r: f"\x1b[32m{text(r[0])}->{text(r[-1])}\x1b[0m"),
    "chinese": lines(lambda n, r: f"从{text(r[0])}到{text(r[-1])}"),
    "printed": lambda routes: str([(bare(r[0]), bare(r[-1])) for r in routes]),
    "keyed": objects(
        lambda n, r: {"from": r[0], "to": r[-1]}, lambda moves: dict(enumerate(moves))
    ),
    "rounds": lambda routes: lines(
        lambda n, pair: ",".join([str(n), *(cells(r[end]) for r in pair for end in (0, -1))])
    )([routes[at : at + 2] for at in range(0, len(routes), 2)]),
    "routes": lines(lambda n, r: "-".join(map(text, r))),
    "spaced": lines(lambda n, r: " ".join(str(number) for point in r for number in point)),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_in_every_shape_imports_whole(scheme, shape):
    checked = verdict(SHAPES[shape](routes_in(scheme)))
    assert (checked.problems, ends(checked), checked.result) == ([], ends(TRUE), "1-0")
    assert f" {scheme} coordinates" in checked.game.notes[0]


@pytest.mark.parametrize(
    "name", ["three-seats", "four-seats", "six-seats", "fifteen-pieces", "long-jumps"]
)
def test_seats_and_rules_are_worked_out_and_reported(name):
    true = verdict(sample(f"variants/{name}"))
    checked = verdict(SHAPES["log"](routes_in("axial", true)))
    assert checked.positions() == true.positions()
    tag = next(tag for tag in ("Seats", "Pieces", "Jumps") if tag in true.game.tags)
    assert f'[{tag} "{true.game.tags[tag]}"]' in checked.game.notes[0]


def test_named_axes_keep_left_on_the_left():
    def point(pair):
        return {"r": pair[1], "q": pair[0]}

    moves = [{"from": point(r[0]), "to": point(r[-1])} for r in routes_in("axial")]
    assert ends(verdict(json.dumps(moves))) == ends(TRUE)
    rows = lines(lambda n, r: f"{cells(r[0][::-1])},{cells(r[-1][::-1])}")(routes_in("axial"))
    assert ends(verdict(f"from_r,from_q,to_r,to_q\n{rows}")) == ends(TRUE)


def test_coordinates_settle_a_mirror_image():
    swapped = SHAPES["routes"]([[point[::-1] for point in r] for r in routes_in("axial")])
    result = run("convert", "-", "--to", "text", "--coordinates", "axial-swapped", stdin=swapped)
    assert ends(verdict(result.stdout)) == ends(TRUE)


SLANTED = {
    "skewed": lambda x, row: [row, (x + row) // 2 - 2],
    "skewed-from-1": lambda x, row: [row + 1, (x + row) // 2 - 1],
    "rhombus": lambda x, row: [(row - x + 12) // 2, (row + x - 12) // 2],
}


@pytest.mark.parametrize("shape", ["nested", "spaced"])
@pytest.mark.parametrize("scheme", SLANTED)
def test_slanted_grids(scheme, shape):
    point = SLANTED[scheme]
    routes = [[point(*board.COORDINATES[hole]) for hole in one.move.numbers] for one in TRUE.moves]
    log = SHAPES[shape](routes)
    result = run("convert", "-", "--to", "text", "--coordinates", scheme, stdin=log)
    assert ends(verdict(result.stdout)) == ends(TRUE)
    guessed = verdict(log)
    assert (ends(guessed), guessed.problems) == (ends(TRUE), [])


def test_a_log_of_single_hops_is_joined():
    hops = [leg for r in routes_in("number") for leg in pairwise(r)]
    assert ends(verdict(SHAPES["log"](hops))) == ends(TRUE)


@pytest.mark.parametrize("shape", ["log", "csv"])
def test_games_one_after_another(shape):
    found = verdicts(SHAPES[shape](routes_in("offset") * 2))
    assert [ends(one) for one in found] == [ends(TRUE)] * 2


def test_games_side_by_side_in_json():
    games = [{"id": n, "moves": [[r[0], r[-1]] for r in routes_in("doubled")]} for n in range(3)]
    assert [ends(one) for one in verdicts(json.dumps(games))] == [ends(TRUE)] * 3


@pytest.mark.parametrize("line", [1, 2, 60, 115])
@pytest.mark.parametrize("damage", ["{0}->60", "{0}->999", "{0}->", "61->{1}"])
def test_a_part_of_a_game_never_passes_as_the_whole(line, damage):
    moves = [f"MOVE {r[0][0]}->{r[-1][0]}" for r in routes_in("number")]
    moves[line - 1] = "MOVE " + damage.format(*moves[line - 1][5:].split("->"))
    result = run("convert", "-", "--to", "jsonl", stdin="\n".join(moves))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "number coordinates" in result.stderr
    assert f"fails on line {line}," in result.stderr


def test_json_cut_short_is_not_read_as_a_shorter_game():
    whole = SHAPES["clicks"](routes_in("doubled"))
    assert codes(verdict(whole[: len(whole) // 2])) == ["bad-json"]


def test_moves_that_a_reading_leaves_out_are_not_passed_over():
    routes = routes_in("number")
    in_two_keys = json.dumps({"opening": routes[:4], "moves": routes[4:]})
    in_two_schemes = SHAPES["routes"](routes_in("number", OTHER)) + SHAPES["words"](
        routes_in("doubled")
    )
    beside_a_plan = json.dumps({"plan": routes_in("number", OTHER)[30:44], "moves": routes})
    for data in (in_two_keys, in_two_schemes, beside_a_plan):
        assert "more than one list of moves" in verdict(data).first_error.message
    assert verdict(SHAPES["log"](routes) + "Result: 1-0\n").problems == []


def test_hole_names_in_a_log_need_asking_for():
    log = lines(lambda n, move: f"{n}: red plays {move[0]} to {move[1]}")(ends(TRUE))
    assert run("validate", "-", stdin=log).exit_code == 1
    assert "after 115 moves" in run("validate", "-", "--from", "moves", stdin=log).stdout


@pytest.mark.parametrize(
    ("actions", "code", "line"),
    [("x", "syntax", 4), ("727", "syntax", 4), ("0", "syntax", 4), ("726", "illegal-pass", 4)],
)
def test_a_bad_openspiel_action_points_at_its_line(actions, code, line):
    error = verdict(f"[Game]\nchinese_checkers()\n[State]\n{actions}\n").first_error
    assert (error.code, error.line) == (code, line)


@needs_real_records
@pytest.mark.parametrize(
    "name",
    [
        "axial-15-pieces.txt",
        "cczero-match.jsonl",
        "doubled-columns.json",
        "offset-rows.json",
        "openspiel-state.txt",
        "server.log",
    ],
)
def test_real_records_import_to_their_twins(name):
    twin = verdict((REAL / "expected" / name).with_suffix(".txt").read_bytes())
    checked = verdict((REAL / name).read_bytes())
    assert (checked.problems, checked.outcome) == ([], twin.outcome)
    assert checked.positions() == twin.positions()


def histories(*names):
    text = "\n".join(map(sample, names))
    return run("convert", "-", "--to", "openspiel-histories", stdin=text).stdout


def from_openspiel(text, *options):
    done = run("convert", "-", "--from", "openspiel", "--to", "text", *options, stdin=text)
    return verdicts(done.stdout) if done.stdout else done.stderr


@pytest.mark.parametrize(
    "shaped",
    [
        lambda games: "".join(f"{actions}\n" for actions in games),
        lambda games: json.dumps(games, indent=1),
        lambda games: "".join(json.dumps({"returns": [1, -1], "history": g}) for g in games),
        lambda games: "".join(";".join(map(str, actions)) + ";;\r\n" for actions in games),
        lambda games: "\n\n".join("\n".join(map(str, actions)) for actions in games),
    ],
)
def test_many_openspiel_histories_in_a_file(shaped):
    games = [*map(json.loads, histories("filled-win", "annotated").splitlines())]
    assert [*map(ends, from_openspiel(shaped(games)))] == [ends(TRUE), ends(OTHER)]


def test_many_openspiel_states_in_a_file():
    text = sample("filled-win") + sample("variants/three-seats")
    states = run("convert", "-", "--to", "openspiel", stdin=text).stdout
    assert [len(one.moves) for one in verdicts(states)] == [115, 155]


def test_a_history_has_its_table_worked_out_and_yields_to_tags():
    (three,) = from_openspiel(histories("variants/three-seats"))
    assert (len(three.start.rules.seats), three.ending) == (3, "filled")
    (drawn,) = from_openspiel(histories("draw-600"), "--tag", "MoveLimit=600")
    assert drawn.ending == "move-limit"
    assert "no closing bracket" in from_openspiel(histories("filled-win")[:90].rpartition(",")[0])
    assert "--from openspiel" in verdict(histories("filled-win")).problems[0].message


def test_what_stands_beside_a_history_becomes_tags():
    actions = histories("filled-win").strip()
    one = f'{{"p0": "Left", "meta": {{"seed": 1}}, "history": {actions}, "returns": [1, -1]}}'
    first, second = from_openspiel(f'{{"games": [{one}, {{"moves": {actions}, "p0": "Right"}}]}}')
    assert [first.game.tags[name] for name in ("P0", "Returns")] == ["Left", "[1, -1]"]
    assert (second.game.tags["P0"], "Returns" in second.game.tags) == ("Right", False)


def test_an_export_says_when_the_canonical_route_changes_the_actions():
    done = run("convert", "-", "--to", "openspiel", stdin="o3-m5 o15-m13 m3-k5-o5")
    assert "1 chain, from move 3 on, took the canonical route" in done.stderr
    assert (
        "canonical"
        not in run("convert", "-", "--to", "openspiel", stdin="k3-m5 o15-m13 m1-i5").stderr
    )
