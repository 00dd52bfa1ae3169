import io
import json
import os
import pickle
import re
import subprocess
import sys

import pytest
from hypothesis import given

import starnotation as star
from strategies import positions
from support import OPENING, ROOT, SAMPLES, codes, json_rows, run, sample, verdict

START = star.Position.start()


def test_walking_a_game():
    (game,) = star.read_games(SAMPLES / "annotated.txt")
    checked = star.check(game)
    positions = checked.positions()
    assert (positions[0], positions[-1]) == (star.Position.start(), checked.final)
    for before, played, after in zip(positions, checked.moves, positions[1:], strict=False):
        assert played.move in before.legal_moves()
        assert star.play(before, played.move) == after


def test_a_new_game_takes_its_tags_from_its_start():
    start = star.Position.start(star.Rules(jumps="long"))
    game = star.new_game(["k3-m5"], tags={"blue": "A"}, start=start)
    assert star.to_text(star.check(game)) == '[Blue "A"]\n[Jumps "long"]\n\n1. k3-m5\n*\n'


@pytest.mark.parametrize("write", [star.to_text, star.to_json])
def test_an_invalid_game_cannot_be_written(write):
    with pytest.raises(ValueError, match="cannot land on l4"):
        write(verdict("k3-l4"))


def test_an_illegal_move_survives_a_trip_between_processes():
    with pytest.raises(star.IllegalMoveError) as caught:
        star.play(star.Position.start(), "k3-l4")
    assert pickle.loads(pickle.dumps(caught.value)).problem.code == "occupied"


def test_the_library_loads_no_viewer_and_no_large_package():
    unwanted = {"starnotation_viewer", "typer", "rich", "textual", "numpy"}
    script = f"import starnotation, sys; print({unwanted} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def game_of(text=OPENING):
    return next(star.parse_games(text))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: game_of().set_tag("Time Control", "5"), "no tag name"),
        (lambda: game_of().set_tag("Event", "a\nb"), "one line"),
        (lambda: game_of().set_tag("Event", None), "text or a finite number"),
        (lambda: game_of().remove_tag("Event"), "no tag Event"),
        (lambda: star.Rules(target_lock="off"), "True or False"),
        (lambda: star.Rules(move_limit="600"), "move_limit"),
        (lambda: star.Rules(move_limit=2.5), "move_limit"),
        (lambda: star.Rules(seats="Blue Coral"), "seats"),
        (lambda: star.play(START, star.Move("Coral", (3, 16))), "this move is Coral's"),
        (lambda: star.play(START, star.Move("Blue", (3, 160))), "0 to 120"),
        (lambda: star.play(START, star.Move("Blue", (-118, 16))), "0 to 120"),
        (lambda: star.play(START, (3, 16)), "a Move or text"),
        (lambda: star.new_game([star.Move("Coral", (3, 16))]), "Blue's turn"),
        (lambda: star.new_game("k3-m5"), "list of moves"),
        (lambda: star.check(OPENING), "one Game"),
        (lambda: star.read_games(["a.txt"]), "one path"),
        (lambda: star.parse_games(SAMPLES), "read_games reads a file"),
        (lambda: star.check_files(io.StringIO(OPENING)), "not a file object"),
        (lambda: [*star.check_files(game_of())], "paths, not Game"),
        (lambda: star.Position.from_cells("." * 121), "Blue has 0 pieces"),
        (lambda: star.Position.from_cells(START.cell_text.replace("1", "2")), "one of .01"),
        (lambda: star.Position.from_cells(START.cell_text, played=-1), "played"),
        (lambda: star.analyse(START, nodes=0), "nodes"),
        (lambda: star.analyse(START, nodes=1, seconds=1), "rule each other out"),
        (lambda: star.analyse(game_of()), "takes a Position"),
        (lambda: star.find([], winner="Red"), "winner"),
        (lambda: star.to_arrays([game_of("k3-l4")]), "game 1"),
    ],
)
def test_a_wrong_call_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_tag_means_the_same_in_any_case():
    (game := game_of()).set_tag("movelimit", 2)
    assert (game.tags, codes(star.check(game))) == ({"MoveLimit": "2"}, ["game-over"])


def test_a_verdict_is_written_as_it_stands_or_not_at_all():
    checked = verdict(sample("filled-win"))
    checked.moves[0].data["eval"] = 0.5
    assert "{[%eval 0.5]}" in star.to_text(checked)
    assert star.to_json(checked.game)["moves"][0]["data"] == {"eval": "0.5"}
    del checked.moves[4:]
    with pytest.raises(ValueError, match="list of moves was changed"):
        star.to_text(checked)


def test_a_game_from_json_can_be_changed_before_it_is_checked():
    game = game_of(json.dumps(star.to_json(game_of())))
    game.set_tag("Result", "1-0"), game.set_tag("Termination", "time")
    assert star.check(game).winner == "Blue"


@given(positions())
def test_a_position_is_a_value(position):
    rules, mirrored = position.rules, position.mirrored()
    assert star.Position.from_setup(position.setup, rules) == position
    assert star.Position.from_cells(position.cell_text, rules, position.played) == position
    assert (mirrored.mirrored(), len(mirrored.legal_moves())) == (
        position,
        len(position.legal_moves()),
    )


def test_a_finished_position_and_holes():
    final = verdict(sample("filled-win")).final
    assert star.Position.from_setup(final.setup).outcome.winner == "Blue"
    assert (star.HOLE_NUMBERS["k3"], star.HOLE_COORDINATES[3]) == (3, (10, 2))
    assert START.play("k3-m5").key != star.Position.from_cells(START.play("k3-m5").cell_text).key


def test_the_commands_as_calls():
    broken = game_of("1. k3-m6 o15-m13 2. m5-n6 m13-l12 *")
    mended = star.repair(broken)
    assert (mended.valid, mended.changes[0].column, star.check(broken).valid) == (True, 4, False)
    (row,) = json_rows(run("repair", "-", "--format", "json", stdin=broken.source.text).stdout)
    assert row == mended.to_json() | {"file": "-"}
    folder = SAMPLES / "variants"
    assert star.stats(folder).to_json() == json.loads(
        run("stats", folder, "--format", "json").stdout
    )
    games = [game_of(), game_of(), game_of("o3-m5")]
    assert list(star.find(games, opening="k3 => m5", unique=True)) == games[:1]
    assert len(list(star.find(games, position=START.play("k3-m5"), mirror=True))) == 3


def test_notebooks_and_reprs():
    checked = verdict('[Blue "</iframe><script>"] ' + sample("annotated").partition("\n\n")[2])
    for shown in (checked, checked.game):
        assert shown._repr_html_().count("<") == 2
    assert "occupied" in verdict("k3-l4")._repr_html_()
    node, played = star.edit(checked.game, move=3), checked.moves[2]
    assert all(one._repr_svg_().startswith("<svg") for one in (node, played, played.move, START))
    six = verdict(sample("variants/six-seats"))
    things = [
        checked,
        checked.game,
        played,
        played.move,
        node,
        six.final,
        checked.final,
        six.start.rules,
    ]
    things += [played.variations[0], star.Findings.of(checked), *verdict("k3-l4").problems]
    things += [
        *star.analyse(START, nodes=5),
        star.stats([six]),
        star.to_arrays(six),
        star.repair(six),
    ]
    assert [one for one in map(repr, things) if len(one) > 200 or "\n" in one] == []


def test_mypy_passes_the_manuals_recipes_and_refuses_wrong_types(tmp_path):
    (tmp_path / "program.py").write_text(
        "import starnotation as star\n"
        "verdict = star.check(star.new_game())\n"
        'print(verdict.winner == "Blue", star.analyse(star.Position.start())[0].win + 1)\n'
        'print(verdict.winner == "blue")\n'
        'star.Rules(jumps="lng")\n'
        "name: str = star.to_arrays(verdict).cells\n"
    )
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    for number, recipe in enumerate(re.findall(r"(?ms)^```python\n(.*?)^```", manual)):
        (tmp_path / f"recipe_{number}.py").write_text(recipe, encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "."]
    env = {**os.environ, "MYPYPATH": f"{ROOT}/src:{ROOT}/viewer"}
    said = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
    assert re.findall(r"(\w+\.py:\d+): error", said) == [f"program.py:{n}" for n in (4, 5, 6)], said


@pytest.mark.parametrize(
    "change",
    [
        lambda game: star.edit(game).finish("Blue", "time"),
        lambda game: star.edit(game).play("m13-l12"),
        lambda game: star.edit(game, 2).delete(),
        lambda game: star.edit(game, 1).replace("o3-m5"),
        lambda game: star.edit(game, 0).play("o3-m5"),
        lambda game: game.set_tag("Jumps", "long"),
    ],
)
@pytest.mark.parametrize("read", [game_of, lambda text: star.new_game(text.split())])
def test_a_verdict_is_written_as_its_game_is_now(read, change):
    verdict = star.check(game := read("k3-m5 o15-m13 l4-k5"))
    before = star.to_json(verdict)
    change(game)
    assert before != star.to_json(verdict) == star.to_json(game)


def test_a_node_keeps_what_it_is_given_or_refuses_it():
    node = star.edit(star.new_game(["k3-m5"]))
    node.data = {"a": 1}
    node.data |= {"b": 2}
    node.data = {"b": node.data["b"]}
    assert node.data == {"b": "2"}
    with pytest.raises(AttributeError):
        node.comment = "lost"


def test_searches_take_streams_and_lists_of_moves_and_give_objects():
    text = '[Blue "A"][Coral "B"][Termination "time"] k3-m5 o15-m13 1-0'
    (played,) = star.explore(io.StringIO(text), opening=["k3-m5"]).moves
    assert (str(played.move), played.losses, played.score) == ("o15-m13", 1, 0)
    players = star.stats(io.StringIO(text)).players
    assert [(name, one.wins, one.rating > 0) for name, one in players.items()] == [
        ("A", 1, True),
        ("B", 0, False),
    ]


def test_check_files_takes_one_path():
    folder = SAMPLES / "variants"
    for path in (folder, str(folder)):
        assert [*map(str, star.check_files(path))] == [*map(str, star.check_files([folder]))] != []


def test_a_move_given_by_its_ends_does_not_guess_what_it_hops():
    def move(*names):
        return star.Move("Blue", tuple(map(star.HOLE_NUMBERS.get, names)))

    assert (move("m1", "k3", "i5").over, move("k3", "m5").over) == (("l2", "j4"), ("l4",))
    assert move("l4", "k5").over == move().over == ()
    for unknown in (move("m1", "i5"), move("m1", "m5"), move("m1", "m5", "o7")):
        with pytest.raises(ValueError, match="legal_moves"):
            _ = unknown.over
        assert unknown._repr_svg_().startswith("<svg")
    start = star.Position.start(star.Rules(jumps="long")).play("l4-k5").play("l14-k13")
    jump = next(one for one in start.legal_moves() if str(one) == "m3-i7")
    assert jump.over == pickle.loads(pickle.dumps(jump)).over == ("k5",)


def test_a_node_knows_how_its_game_ended():
    node = star.edit(star.new_game()).play("k3-m5")
    variation = node.parent.play("o3-m5")
    assert node.outcome is None
    node.finish("Blue", "resignation")
    assert node.outcome == star.edit(node.game).outcome == star.Outcome("Blue", "resignation")
    assert (node.parent.outcome, variation.outcome, node.position.outcome) == (None,) * 3
    node.reopen()
    assert node.outcome is None
    assert star.edit(verdict(sample("filled-win"))).outcome == star.Outcome("Blue", "filled")
