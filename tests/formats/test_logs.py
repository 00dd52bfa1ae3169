"""Logs as they come: the games that they hold, or an error with the options to try."""

import json
import random
import shlex
import tracemalloc
import uuid
from collections import Counter

import pytest
from test_import import OTHER, SCHEMES, SHAPES, TRUE, routes_in

from harness.players import play_out
from starnotation import HOLES, Position, Rules, check, read_games, to_text, write_games
from starnotation.rules.board import COORDINATES
from strategies import TABLES
from support import codes, ends, json_rows, run, sample, verdict, verdicts, written

THREE = verdict(sample("variants/three-seats"))


def pairs(game=TRUE):
    return [(played.move.numbers[0], played.move.numbers[-1]) for played in game.moves]


def log(moves, before="move"):
    return "".join(f"{before} {start} -> {end}\n" for start, end in moves)


def read(content, **options):
    return [*map(check, read_games(written("log", content), **options))]


def played_out(rules, count, lost=(), seed=0):
    """The moves of a game in which some turns are lost, as None."""
    rng, position, moves = random.Random(seed), Position.start(rules), []
    while len(moves) < count and not position.outcome:
        move = None if len(moves) in lost else play_out(position, rng, noise=3, most=1)[0]
        position = position.after(move) if move else position.after_route(b"")
        moves.append(move)
    return moves


def lossy_log(moves):
    return log((move.numbers[0], move.numbers[-1]) for move in moves if move)


def test_a_lost_turn_is_a_pass_only_if_passes_are_free():
    text = lossy_log(played_out(Rules(), 14, lost={7}))
    for tags in ({}, {"Passes": "forced"}):
        (problem,) = verdict(text, tags=tags).problems
        assert (problem.code, problem.line) == ("wrong-side", 8)
        assert "--tag Passes=free" in problem.help
    checked = verdict(text, tags={"Passes": "free"})
    assert (checked.problems, ends(checked)[7], len(checked.moves)) == ([], (), 14)


def test_a_piece_that_hops_and_then_steps_is_no_game_of_passes():
    moves = [(4, 15), (15, 28), (116, 105), (1, 4), (115, 106), (106, 94), (8, 17)]
    checked = verdict(log(moves, "north:"))
    assert (codes(checked), checked.first_error.line, len(checked.moves)) == (["wrong-side"], 2, 1)


def test_one_chain_in_two_lines_may_be_a_missing_line():
    text = log([(7, 16), (114, 105), (2, 7), (7, 29), (113, 104)])
    assert codes(verdict(text)) == ["wrong-side"]
    assert ends(verdict(text, tags={"Passes": "forced"}))[2] == ("n2", "n6")


def test_a_turn_lost_in_the_first_round_does_not_upset_the_order():
    rules = Rules(("Blue", "Yellow", "Purple"))
    text = lossy_log(played_out(rules, 20, lost={1}))
    assert verdict(text, tags={"Passes": "free"}).start.rules.seats == rules.seats


@pytest.mark.parametrize("line", ["Blue ran out of time and loses the turn", "pass", "16-Mar"])
def test_a_line_that_changes_the_game_without_a_move(line):
    checked = verdict(f"{log(pairs()[:12])}{line}\n")
    assert (codes(checked), checked.first_error.line) == (["syntax"], 13)


@pytest.mark.parametrize(("count", "is_guessed"), [(3, True), (4, False)])
def test_a_table_is_settled_once_the_turn_has_come_round(count, is_guessed):
    checked = verdict(text := log(pairs(THREE)[:count]))
    assert codes(checked) == ["guessed"] * is_guessed
    assert not is_guessed or "--tag Seats=" in checked.problems[0].message
    assert verdict(text, tags={"Seats": THREE.game.tags["Seats"]}).problems == []
    assert verdict(log(pairs()[:2])).problems == []


def test_play_for_the_places_is_kept_and_the_next_game_read():
    final = THREE.final
    later = [
        next(iter(final.routes_from(hole).values()), None) for hole in final.pieces(final.place)
    ]
    later = [(route[0], route[-1]) for route in later if route][:1]
    first, second = verdicts(log([*pairs(THREE), *later, *pairs(THREE)]))
    assert (codes(first), first.outcome, second.problems) == (["played-on"], THREE.outcome, [])
    assert first.game.closing_comments[0].endswith(f"{HOLES[later[0][0]]}-{HOLES[later[0][1]]}")
    assert codes(verdict(log([*pairs(), (60, 61)]))) == ["game-over"]


def test_a_seat_whose_pieces_leave_the_board():
    rules, rng = Rules(("Blue", "Yellow", "Purple")), random.Random(1)
    moves, position = played_out(rules, 9), Position.start(rules)
    for move in moves:
        position = position.after(move)
    position = Position(rules, position.cells.replace(b"\2", b"\0"), position.played)
    while len(moves) < 120 and not position.outcome:
        moves.append(move := None if position.place == 1 else play_out(position, rng, most=1)[0])
        position = position.after(move) if move else position.after_route(b"")
    done = run("validate", "-", "--format", "json", stdin=lossy_log(moves))
    (problem,) = json_rows(done.stdout)[0]["problems"]
    assert "the likeliest reading, in number coordinates, fails on line 11" in problem["message"]
    assert "Yellow's pieces" not in problem["message"] + problem["help"]
    assert "likeliest" not in done.stderr


@pytest.mark.parametrize("damage", ["60 -> 0", "3 -> 999", "3 ->"])
def test_a_failed_guess_is_said_once_whatever_the_error(damage):
    done = run("validate", "-", stdin=f"{log(pairs()[:12])}move {damage}\n")
    assert (done.stdout + done.stderr).count("the likeliest reading") == 1


def test_a_seat_that_never_moves_gets_the_options_that_read_it():
    text = lossy_log(played_out(Rules(), 12, lost=range(1, 12, 2)))
    problem = verdict(text).first_error
    assert "removed" not in problem.message
    assert all(option in problem.help for option in ("--tag Seats=", "--tag Passes=free"))
    stated = verdict(text, tags={"Seats": "Blue Coral", "Passes": "free"})
    assert (stated.problems, len(stated.moves)) == ([], 11)


@pytest.mark.parametrize("options", [[], ["--from", "moves"]])
@pytest.mark.parametrize(
    "text",
    [
        log([(2, 7), (118, 113), (1, 8), (119, 112), (7, 16), (113, 104), (8, 17), (112, 103)]),
        log([(1, 2), (2, 4), (4, 3), (3, 6), (6, 7), (7, 8), (8, 5), (5, 9)], "volume"),
        "[2025-11-30 18:00:07] room made: 7e2b90cd-a1b2-4c55-8d3e-aabbccdd0011\n",
        "[18:00:07] client v2->v3\n[18:00:09] seats p1-p2 taken, x1=4\n",
    ],
    ids=["smaller game", "settings", "id", "stamps"],
)
def test_a_log_in_which_nothing_replays_is_no_game(text, options):
    assert codes(verdict(text)) == ["no-game"]
    said = run("validate", "-", *options, stdin=text).stdout
    assert all(words in said for words in ("no-game", "--coordinates", "121 holes", "10 or 15"))


def solo_on_one_line(scheme):
    points = (route[end] for route in routes_in(scheme)[:20:2] for end in (0, -1))
    return "10 turns\n" + ";".join(f"({','.join(map(str, point))})" for point in points)


@pytest.mark.parametrize(
    "text",
    [
        *map(solo_on_one_line, ["number", "doubled", "offset", "axial"]),
        " ".join(f"{a}->{b}" for a, b in pairs()[:10:2]),
        json.dumps(pairs()[:8:2]),
        "(12,2) to (14,4); (14,14) to (16,12); (12,16) to (12,12); (12,0) to (12,4)\n"
        "(10,14) to (8,12); (15,3) to (17,5)",
        "5 to 16; 0 to 18; 120 to 106; 3 to 14\n114 to 94; 8 to 28",
        "3 turns\n(2,6);(4,7);(2,5);(4,8);(16,6);(12,6)",
        "".join(f"{a} {b}\n" for a, b in pairs()[:9]) + "{} {} 60 61 70 71".format(*pairs()[9]),
    ],
)
def test_a_few_moves_of_a_line_do_not_pass_for_all_of_it(text):
    assert [one.valid for one in read(text, format="moves")] == [False]


@pytest.mark.parametrize("last", ["{} {} 60 61\n", "{} {}\nthen {} and {}\n"])
def test_a_last_move_in_another_form_is_not_dropped_in_silence(last):
    moves = pairs()
    text = "".join(f"{a} {b}\n" for a, b in moves[:9]) + last.format(*moves[9], *moves[10])
    checked = verdict(text)
    assert not checked.valid or len(checked.moves) == 11


def test_numbers_beside_every_move_are_no_further_moves():
    text = "".join(f"move {a} -> {b} depth 4 of 5\n" for a, b in pairs()[:9])
    assert verdict(text + "9 moves in 40 seconds\n").problems == []


def test_labels_part_games_even_when_they_are_mixed_and_each_has_its_rules():
    long = verdict(sample("variants/long-jumps"))
    lines = [
        log(pairs(game)[:30], f"game={name}").splitlines(True)
        for name, game in (("a", long), ("b", TRUE))
    ]
    first, second = verdicts("".join(one + other for one, other in zip(*lines, strict=True)))
    assert (ends(first), first.game.tags) == (ends(long)[:30], {"Jumps": "long"})
    assert (ends(second), second.game.tags, second.problems) == (ends(TRUE)[:30], {}, [])


def test_a_broken_game_costs_no_later_one():
    moves = [*pairs()[:40], (60, 0), *pairs()[41:], *pairs(OTHER)]
    first, second = verdicts(log(moves))
    assert (first.first_error.line, ends(second), second.problems) == (41, ends(OTHER), [])


def test_facts_beside_the_moves_become_tags():
    rows = [
        f"7,Cup,{('Door', 'Hall')[n % 2]},{a},{b},{n / 4}" for n, (a, b) in enumerate(pairs()[:9])
    ]
    table = verdict("\n".join(["game_id,league,player,from,to,seconds", *rows]))
    assert table.game.tags == {"GameId": "7", "League": "Cup", "Blue": "Door", "Coral": "Hall"}
    assert '"seconds"' in table.game.notes[-1]
    game = {"who": ["Door", "Hall"], "result": "0-1", "seats": 2, "moves": pairs()}
    nested = verdict(json.dumps({"site": {"name": "Café"}, "games": [game]}))
    stated = {"SourceResult": "0-1", "SourceSeats": "2", "Result": "1-0"}
    assert nested.game.tags == {"SiteName": "Café", "Who": "Door, Hall", **stated}
    assert codes(nested) == ["other-verdict"]


def test_events_around_each_game_go_to_that_game():
    def events(game, name):
        moves = ({"type": "move", "from": a, "to": b} for a, b in pairs(game))
        return [{"type": "start", "table": name}, *moves, {"type": "end", "why": name}]

    rows = "\n".join(map(json.dumps, events(TRUE, "one") + events(OTHER, "two")))
    found = [(one.game.tags["Table"], one.game.tags["Why"]) for one in verdicts(rows)]
    assert found == [("one", "one"), ("two", "two")]


def test_lists_under_different_keys_are_the_users_choice():
    text = json.dumps({"semi": pairs(OTHER), "final": pairs()})
    assert "--key semi --key final" in verdict(text).first_error.message
    assert [ends(one) for one in read(text, keys=["final"])] == [ends(TRUE)]
    both = [(ends(one), one.game.tags["Game"]) for one in read(text, keys=["*"])]
    assert both == [(ends(OTHER), "semi"), (ends(TRUE), "final")]


@pytest.mark.parametrize("cut", [1, 2, 90, 113, 114])
@pytest.mark.parametrize(
    "split",
    [
        lambda head, tail: {"first": head, "at": len(head), "then": tail},
        lambda head, tail: {"moves": head, "later": {"moves": tail}},
        lambda head, tail: {"part1": head, "part2": tail},
        lambda head, tail: [{"moves": head}, {"moves": tail}],
        lambda head, tail: {"moves": head, "then": [{"from": a, "to": b} for a, b in tail]},
        lambda head, tail: {"first": log(head, "").replace("\n", ";"), "then": log(tail, "")},
    ],
)
def test_a_game_in_two_lists_is_not_cut_short(split, cut):
    found = verdicts(json.dumps(split(pairs()[:cut], pairs()[cut:])))
    assert not any(one.valid for one in found)


def test_a_copy_of_the_list_is_no_choice():
    copy = [{"from": start, "to": end} for start, end in pairs()[:30]]
    text = json.dumps({"players": [0, 1], "moves": pairs()[:30], "log": copy, "last": copy[-1]})
    assert (verdict(text).problems, ends(verdict(text))) == ([], ends(TRUE)[:30])


def test_two_columns_that_both_replay_are_the_users_choice():
    best = [*pairs()[:99], (60, 61)]
    rows = [{"best": one, "made": made} for one, made in zip(best, pairs(), strict=False)]
    assert "more than one list" in verdict(json.dumps(rows)).first_error.message
    assert [ends(one) for one in read(json.dumps(rows), keys=["made"])] == [ends(TRUE)[:100]]


def test_every_list_under_one_key_is_a_game_or_an_error():
    games = [{"moves": moves} for moves in (pairs()[:1], [], ["resigned"], pairs())]
    found = [(len(one.moves), one.valid) for one in verdicts(json.dumps(games))]
    assert found == [(1, True), (0, True), (0, False), (115, True)]


def test_json_with_our_keys_is_ours_with_hole_numbers():
    game = {"tags": {"Blue": "Door"}, "moves": [{"route": route} for route in pairs()]}
    assert verdict(json.dumps(game | {"result": "1-0"})).game.tags == {"Blue": "Door"}
    assert verdict(json.dumps(game | {"result": "0-1"})).first_error.code == "wrong-result"
    assert codes(verdict('{"tags": {}, "moves": [{"route": [3, 121]}]}')) == ["bad-json"]


def test_keys_read_json_with_a_round_in_each_item():
    rounds = [pairs()[at : at + 2] for at in range(0, len(pairs()), 2)]
    named = [dict(zip(["first", "second"], moves, strict=False)) for moves in rounds]
    for value, keys in [(rounds, ["*.*"]), ({"turns": named}, ["turns.second", "turns.first"])]:
        text = json.dumps(value, indent=1)
        assert not all(one.valid for one in read(text))
        assert [ends(one) for one in read(text, keys=keys)] == [ends(TRUE)]


def test_both_rows_may_come_before_both_columns():
    moves = [(COORDINATES[start], COORDINATES[end]) for start, end in pairs()]
    items = [{"x1": x1, "y1": y1, "x2": x2, "y2": y2} for (x1, y1), (x2, y2) in moves]
    assert [ends(one) for one in read(json.dumps(items, sort_keys=True))] == [ends(TRUE)]


@pytest.mark.parametrize("spell", [str, lambda one: one.hex[:12]])
def test_an_id_can_label_a_game(spell):
    lines = []
    for turn in range(12):
        for number, game in enumerate([TRUE, OTHER]):
            label, own = (spell(uuid.uuid5(uuid.NAMESPACE_OID, f"{n}")) for n in (number, turn))
            lines.append(log([pairs(game)[turn]], f"request {own} game={label} move"))
    assert [ends(one) for one in read("".join(lines))] == [ends(TRUE)[:12], ends(OTHER)[:12]]


def test_keys_name_lists_and_join_them():
    games = [{"later": pairs(game)[6:], "book": pairs(game)[:6]} for game in (TRUE, OTHER)]
    text = json.dumps({"round": {"games": games}})
    found = read(text, keys=["round.games.book", "round.games.later"])
    assert [(ends(one), one.problems) for one in found] == [(ends(TRUE), []), (ends(OTHER), [])]
    assert '"round.games.*.book"' in read(text, keys=["round.games.moves"])[0].problems[0].message
    each = "\n".join(json.dumps({"best": [4, 15], "made": pair}) for pair in pairs())
    assert [ends(one) for one in read(each, keys=["made"])] == [ends(TRUE)]


@pytest.mark.parametrize("spell", [json.dumps, lambda moves: log(moves).replace("\n", "; ")])
def test_an_excerpt_of_a_long_line_shows_the_column_that_it_names(spell):
    line = spell([*pairs()[:70], (60, 0), *pairs()[70:]])
    path = written("log", line)
    problem = json_rows(run("validate", path, "--format", "json").stdout)[0]["problems"][0]
    quoted, carets = (x for x in run("validate", path).stdout.splitlines() if " | " in x)
    marked = quoted[carets.index("^") :][: carets.count("^")]
    assert marked in ("[60, 0]", "60 -> 0")
    assert line[problem["column"] - 1 :].startswith(marked)


def test_the_likeliest_options_can_be_typed_as_they_are():
    path = written("log", log(pairs()[:9]) + "undo is switched off\n")
    advice = read(path.read_text())[0].first_error.help
    options = shlex.split(advice.removeprefix("the likeliest options are ").partition(". ")[0])
    assert "unfinished after 9 moves" in run("validate", path, *options).stdout


def test_moves_packed_into_one_number_are_no_list_that_we_can_read():
    (problem,) = verdict(" ".join(str(121 * start + end) for start, end in pairs())).problems
    assert (problem.code, "no list of moves that we can read" in problem.message) == (
        "no-game",
        True,
    )
    assert all(
        option in problem.help for option in ("--match", "--key", "--coordinates", "--holes")
    )


@pytest.mark.parametrize("options", [{}, {"match": r"(?P<start>\d+) -> (?P<destination>\d+)"}])
def test_line_ends_take_little_memory(options):
    path = written("log", "\n" * 2_000_000 + "4 -> 15\n")
    tracemalloc.start()
    (checked,) = map(check, read_games(path, **options))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (ends(checked), checked.game.source.line) == ([("m3", "k5")], 2_000_001)
    assert peak < 10 * path.stat().st_size


def test_the_notes_on_a_file_take_one_line():
    rows = [f"{game},{a},{b},{n / 4}" for game in "xyz" for n, (a, b) in enumerate(pairs()[:20])]
    done = run("validate", "-", stdin="\n".join(["game,from,to,seconds", *rows]))
    (note,) = done.stderr.splitlines()
    assert all(words in note for words in ("number coordinates", '"seconds"', "--tag Result="))


def test_two_schemes_that_give_different_games_are_the_users_choice():
    text = SHAPES["routes"]([[[3, 6], [4, 6]], [[13, 6], [12, 6]]])
    assert "--coordinates" in verdict(text).first_error.message
    assert read(text, coordinates="offset-6")[0].problems == []
    assert "--coordinates" in verdict("(10, 2) to (8, 4)\n(4, 4) to (6, 6)").first_error.message


MATCH = r"t(?P<game>\d+) (?P<referee>\w+) (?P<destination>\(.*?\)) <= (?P<start>\(.*?\))"


def test_a_pattern_streams_any_number_of_games():
    def lines(number):
        routes = routes_in("doubled", (TRUE, OTHER)[number % 2])
        return "".join(
            f"t{number} hall {tuple(r[-1])} <= {tuple(r[0])}\nping 3-16\n" for r in routes
        )

    path = written("log", "".join(map(lines, range(600))))
    with path.open("rb") as stream:
        games = read_games(stream, match=MATCH)
        first = check(next(games))
        assert stream.tell() < path.stat().st_size
        assert (ends(first), first.game.tags["Referee"]) == (ends(TRUE), "hall")
        assert Counter(check(game).result for game in games) == {"1-0": 299, "0-1": 300}


def test_a_pattern_with_no_game_group_parts_games_and_points_at_faults():
    moves = pairs() * 200
    moves[115 * 190 + 30] = (60, 0)
    found = read(log(moves).replace("\n", "; "), match=r"(?<start>\d+) -> (?<destination>\d+)")
    assert [n for n, one in enumerate(found) if ends(one) != ends(TRUE)] == [190]
    assert len(found) == 200
    assert log(moves).replace("\n", "; ")[found[190].first_error.column - 1 :][:7] == "60 -> 0"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--match", "("], "no regular expression"),
        (["--match", r"(\d+)"], "groups named start and destination"),
        (["--holes", "log"], "121 holes"),
        (["--holes", "absent"], "absent"),
        (["--key", "a", "--from", "text"], "for a move list"),
    ],
)
def test_what_cannot_be_stated(options, words):
    result = run("validate", written("log", "3 16"), *options)
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_another_notation_is_called_that_and_read_by_its_names():
    ranks, names = Counter(), []
    for hole in HOLES:
        ranks[rank := int(hole[1:])] += 1
        names.append(f"{chr(64 + rank)}{ranks[rank]}")
    text = "".join(":".join(names[hole] for hole in one.move.numbers) + "\n" for one in TRUE.moves)
    assert (codes(verdict(text)), "another notation" in verdict(text).problems[0].message) == (
        ["no-game"],
        True,
    )
    result = run(
        "convert",
        written("log", text),
        "--holes",
        written("names", " ".join(names)),
        "--to",
        "text",
    )
    assert ends(verdict(result.stdout)) == ends(TRUE)
    assert not read(text.replace(names[16], "E77", 1), holes=names)[0].valid


@pytest.mark.parametrize(
    "text",
    [
        "[09:15:00] lobby open\n[09:15:30] 3 players wait\n",
        json.dumps(
            {"runs": [{"depth": n % 9, "nodes": 97 + n, "ms": n * 7 % 120} for n in range(80)]}
        ),
        "12,40\n7,19\n100,3\n55,2\n",
    ],
)
def test_a_file_with_no_moves_is_no_game(text):
    assert codes(verdict(text)) == ["no-game"]
    assert "tag" not in verdict(text).problems[0].message


def test_ids_and_placements_are_no_moves():
    rng = random.Random(3)
    put = [(hole, hole) for hole in range(10)]
    lines = (f"{uuid.UUID(int=rng.getrandbits(128))} {a}->{b}\n" for a, b in [*put, *pairs()])
    assert ends(verdict("".join(lines))) == ends(TRUE)


def test_an_unfinished_log_says_how_to_give_its_result():
    assert "--tag Result=" in run("validate", "-", stdin=log(pairs()[:9])).stderr


@pytest.mark.parametrize(
    ("text", "moves", "result", "words"),
    [
        ("k3-m5 (l4-m5 m1-m2) o15-m13 m1-m9 l4-k5 1-0", 2, "*", "stops here: cannot-hop at line 1"),
        ("k3-m5 o15-m13 oops *", 2, "*", "stops here: syntax"),
        (sample("filled-win").replace("1-0", "0-1"), 115, "1-0", "It states Result 0-1"),
        (log([*pairs()[:30], (60, 0)]), 30, "*", "at line 31"),
    ],
)
def test_the_legal_part_of_an_invalid_game(text, moves, result, words):
    done = run("convert", "-", "--partial", "-o", "part.txt", stdin=text)
    (part,) = map(check, read_games("part.txt"))
    assert (done.exit_code, part.problems, len(part.moves), part.result) == (1, [], moves, result)
    assert words in " ".join(part.game.closing_comments)
    write_games("library.txt", verdict(text), partial=True)
    assert to_text(next(read_games("library.txt"))) == to_text(part)


_NOISE = ["ping 12 ms", "INFO saved 3 rows", "", "score 4-9", "[12:00:01] waiting", "# a remark"]
_SEVERAL = ("csv", "log", "words", "routes", "spaced", "events", "quoted csv", "coloured")
_NOISY = ("log", "words", "routes", "coloured", "chinese")


def random_games(rng, count, shortest):
    games = []
    for _ in range(count):
        seats = rng.choice([one for one in TABLES if len(one) > 1])  # one seat must be stated
        pieces = rng.choice([10, 15]) if len(seats) < 4 else 10
        rules = Rules(seats, pieces, rng.choice(["short"] * 4 + ["long"]))
        games.append(played_out(rules, rng.randint(shortest, 50), seed=rng.random()))
    return games


def spelled(moves, shape, scheme):
    point = SCHEMES[scheme]
    return SHAPES[shape]([[point(*COORDINATES[hole]) for hole in m.numbers] for m in moves])


def test_a_sound_log_gives_its_games():
    rng, exact = random.Random(16), 0
    for _ in range(40):
        shape, scheme = rng.choice(sorted(SHAPES)), rng.choice(sorted(SCHEMES))
        games = random_games(rng, rng.choice([1, 2, 3]) if shape in _SEVERAL else 1, 20)
        lines = spelled([move for game in games for move in game], shape, scheme).split("\n")
        for _ in range(rng.randint(0, 6) if shape in _NOISY else 0):
            lines.insert(rng.randint(0, len(lines)), rng.choice(_NOISE))
        found = verdicts("\n".join(lines))
        if all(one.valid for one in found):
            assert [*map(ends, found)] == [[move.ends for move in game] for game in games], lines
            exact += 1
    assert exact >= 36


def test_a_line_dropped_doubled_or_moved_gives_those_very_moves_or_an_error():
    rng, refused = random.Random(29), 0
    for _ in range(120):
        (moves,) = random_games(rng, 1, 2)
        del moves[rng.choice([3, 6, 12, 50]) :]
        scheme, at = rng.choice(sorted(SCHEMES)), rng.randrange(len(moves))
        damage = rng.choice(["dropped", "doubled", "moved", "split"])
        if damage in ("dropped", "doubled"):
            moves[at : at + 1] = [] if damage == "dropped" else [moves[at]] * 2
            text = spelled(moves, rng.choice(sorted(SHAPES)), scheme)
        else:
            stop = at + 1 if damage == "moved" else len(moves)
            shape = rng.choice(["clicks", "pairs", "paths", "strings"])
            parts = moves[:at] + moves[stop:], moves[at:stop]
            first, second = (spelled(part, shape, scheme) for part in parts)
            text = f'{{"moves": {first}, "more": {second}}}'
        found = verdicts(text)
        valid = [ends(one) for one in found if one.valid]
        assert valid in ([], [[move.ends for move in moves]]), " ".join(text.split())
        refused += not valid
    assert refused > 80


@pytest.mark.parametrize("shape", ["csv", "quoted csv", "log", "nested", "events"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n").encode("cp1252") + b"\x1a",
    ],
)
def test_as_windows_saves_it(shape, saved):
    assert ends(verdict(saved(SHAPES[shape](routes_in("offset"))))) == ends(TRUE)


@pytest.mark.parametrize("sign", ",;\t")
def test_as_a_spreadsheet_saves_it(sign):
    rows = [
        ("ply", "from", "to", ""),
        *((n, f"{a}.0", f'"{b}"', "") for n, (a, b) in enumerate(pairs())),
        ("",) * 4,
    ]
    assert ends(
        verdict(f"sep={sign}\n" + "\r\n".join(sign.join(map(str, row)) for row in rows))
    ) == ends(TRUE)


@pytest.mark.parametrize("at", [0, 4, 29])
def test_a_move_that_a_spreadsheet_took_for_a_date(at):
    cells = ["16-Mar" if n == at else f"{a}-{b}" for n, (a, b) in enumerate(pairs()[:30])]
    assert verdict("ply,move\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells))).problems


@pytest.mark.parametrize("line", ["hint: best would be {} -> {}\n", "move {} -> {}\nundo\n"])
def test_a_last_move_that_may_not_have_been_played_is_an_error(line):
    moves = pairs()[:11]
    assert codes(verdict(log(moves[:10]) + line.format(*moves[10]))) == ["syntax"]
    assert codes(verdict(log(moves[:10]) + "move {} -> {} at last\n".format(*moves[10]))) == []


@pytest.mark.parametrize(
    ("second", "is_valid"),
    [({"moves": None}, True), ({"winner": "Nobody"}, True), ({"moves": [377] * 70}, False)],
)
def test_a_game_with_no_moves_like_the_others_does_not_vanish(second, is_valid):
    games = [{"moves": pairs()[:20]}, second, {"moves": pairs(OTHER)[:12]}]
    read = verdicts(json.dumps([{"game": n, **game} for n, game in enumerate(games, 1)]))
    assert [(len(one.moves), one.valid) for one in read] == [(20, True), (0, is_valid), (12, True)]


@pytest.mark.parametrize(("second", "is_valid"), [("walkover\n", True), ("move c1 -> e7\n", False)])
def test_a_heading_with_no_moves_under_it_is_still_a_game(second, is_valid):
    read = verdicts(f"game 1\n{log(pairs()[:20])}game 2\n{second}game 3\n{log(pairs()[:12])}")
    assert [(len(one.moves), one.valid) for one in read] == [(20, True), (0, is_valid), (12, True)]


def test_the_longest_game_may_be_the_one_that_cannot_be_read():
    rows = [(1, *move) for move in pairs()[:10]] + [(2, 200 + n, 300 + n) for n in range(30)]
    table = "game,from,to\n" + "".join(f"{game},{start},{end}\n" for game, start, end in rows)
    assert [(len(one.moves), one.valid) for one in verdicts(table)] == [(10, True), (0, False)]


@pytest.mark.parametrize(
    ("winner", "found"), [("Coral", ["other-verdict"]), ("Right", ["other-verdict"]), ("Left", [])]
)
def test_a_stated_winner_is_held_against_the_moves(winner, found):
    game = {"blue": "Left", "coral": "Right", "Winner": winner, "plies": pairs()}
    assert codes(verdict(json.dumps(game))) == found


def test_a_pattern_follows_many_tables_and_names_what_it_leaves_out():
    lines = (f"{t} {a}>{b} {a}ms\n" for a, b in pairs()[:4] for t in range(300))
    pattern = r"(?P<game>\d+) (?P<start>\d+)>(?P<destination>\d+) (?P<ms>\d+)"
    games = read("".join(lines), match=pattern)
    assert [(len(one.moves), one.valid) for one in games] == [(4, True)] * 300
    assert 'leaving out "ms"' in games[0].game.notes[0]


def test_a_termination_is_supplied_only_to_a_game_that_needs_one():
    tags = {"Result": "1-0", "Termination": "resignation"}
    found = verdicts(f"game 1\n{log(pairs())}game 2\n{log(pairs()[:9])}", tags=tags)
    assert [one.ending for one in found] == ["filled", "resignation"]


def test_a_doubled_first_move_is_no_move_number():
    assert not verdict(str([pairs()[0], *pairs()[:2]])).valid


@pytest.mark.parametrize("count", [2, 3])
def test_a_short_log_among_other_numbers(count):
    assert ends(verdict(SHAPES["log"](routes_in("number")[:count]))) == ends(TRUE)[:count]


def test_steps_and_hops_may_have_signs_of_their_own():
    routes = (one.move for one in TRUE.moves)
    lines = (("-" if move.kind == "step" else "x").join(map(str, move.numbers)) for move in routes)
    assert ends(verdict("".join(f"{n}: {line}\n" for n, line in enumerate(lines)))) == ends(TRUE)


def test_a_table_with_wide_digits_and_a_name_that_changes():
    rows = [f"{('Ann', 'Bo', 'Cy')[n % 3]},{a},{b}" for n, (a, b) in enumerate(pairs()[:9])]
    wide = {ord("0") + digit: 0xFF10 + digit for digit in range(10)}
    checked = verdict("\n".join(["player,from,to", *rows]).translate(wide))
    assert (ends(checked), checked.game.tags) == (ends(TRUE)[:9], {})
    assert 'leaving out "player"' in checked.game.notes[0]


def table_with_notes(notes):
    rows = [f"g1,{start},{end},{notes.get(at, 'x')}\n" for at, (start, end) in enumerate(pairs())]
    return "game,src,dst,note\n" + "".join(rows)


@pytest.mark.parametrize("note", ['"nice" move', '"nice" ', '"over two,\nlines"'])
def test_a_quote_in_a_tables_note_costs_no_move(note):
    assert [ends(one) for one in read(table_with_notes({5: note}))] == [ends(TRUE)]


def test_ditto_marks_do_not_swallow_the_rows_between_them():
    last = len(pairs()) - 1
    (one,) = read(table_with_notes({last - 2: '"', last: '"'}))
    assert "its open quote would take in the next row" in one.problems[0].message


@pytest.mark.parametrize("indent", [None, 1])
def test_json_values_that_are_cut_short_give_no_move_that_was_not_played(indent):
    routes = [list(played.move.numbers) for played in TRUE.moves[:8]]
    text = "\n".join(json.dumps({"path": route}, indent=indent) for route in routes)
    for length in range(text.rindex('"path"') + 1, len(text)):
        assert verdict(text[:length]).first_error.code == "bad-json"


@pytest.mark.parametrize(("last", "is_valid"), [(' ["k3", "l', False), ("[[INFO]] done", True)])
def test_only_a_line_that_opens_like_json_must_be_whole(last, is_valid):
    text = f'["o3", "m5"]\n["o15", "m13"]\n{last}'
    (one,) = map(check, read_games(written("log.txt", text), format="moves"))
    assert one.valid == is_valid
