"""Editing by nodes: an edit holds, or raises and changes nothing."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import starnotation as star
from starnotation.record.moves import MARKS
from strategies import AWKWARD, rule_sets
from support import OPENING, sample, verdict

texts = st.lists(
    st.sampled_from([*AWKWARD, "a", "\r", '\n[A "b"]\n', "\n\ufeff", "\ud800"]), max_size=4
)
texts = texts.map("".join)
picks = st.integers(0, 10**6)


def all_nodes(node):
    yield node
    for child in node.children:
        yield from all_nodes(child)


class RandomEdits(RuleBasedStateMachine):
    @initialize(rules=rule_sets(), is_nearly_over=st.booleans())
    def begin(self, rules, is_nearly_over):
        near_the_end = verdict(sample("filled-win")).positions()[-3]
        self.game = star.new_game(
            start=near_the_end if is_nearly_over else star.Position.start(rules)
        )

    def attempt(self, pick, change):
        nodes = [*all_nodes(star.edit(self.game, move=0))]
        before = star.to_text(self.game)
        try:
            change(nodes[-1 - pick % len(nodes)])
        except ValueError:
            assert star.to_text(self.game) == before

    @rule(pick=st.just(0) | picks, which=picks, comment=st.none() | texts)
    def play(self, pick, which, comment):
        def change(node):
            moves = [hint.move for hint in star.analyse(node.position, nodes=1, top=3)] or ["k3-m5"]
            played = node.play(move := moves[which % len(moves)], comment=comment)
            assert (played.move, played.parent.position) == (move, node.position)

        self.attempt(pick, change)

    @rule(pick=picks, which=picks)
    def replace(self, pick, which):
        def change(node):
            moves = (node.parent or node).position.legal_moves() or ["pass"]
            node.replace(moves[which % len(moves)])

        self.attempt(pick, change)

    @rule(pick=picks, how=st.sampled_from(["delete", "promote", "reopen"]))
    def rearrange(self, pick, how):
        self.attempt(pick, lambda node: getattr(node, how)())

    @rule(pick=picks, text=texts, mark=st.sampled_from([*MARKS, None, "?x"]))
    def annotate(self, pick, text, mark):
        self.attempt(pick, lambda node: node.comments.append(text))
        self.attempt(pick, lambda node: setattr(node, "mark", mark))

    @rule(pick=picks, name=st.sampled_from(["eval", "a b"]), value=texts | st.floats())
    def set_data(self, pick, name, value):
        def change(node):
            node.data[name] = value
            assert node.data[name] == str(value).strip()

        self.attempt(pick, change)

    @rule(
        winner=st.sampled_from(["Blue", "Green", None]),
        ending=st.sampled_from(["time", "agreement"]),
    )
    def finish(self, winner, ending):
        self.attempt(0, lambda _: star.edit(self.game).finish(winner, ending))

    @invariant()
    def writes_and_reads_back_equal(self):
        checked = star.check(self.game)
        read = verdict(star.to_text(checked))
        assert (checked.problems, read.problems) == ([], [])
        assert star.to_json(read) == star.to_json(checked)


TestRandomEdits = RandomEdits.TestCase
TestRandomEdits.settings = settings(max_examples=40, stateful_step_count=25)


def game_of(text):
    return next(star.parse_games(text))


def test_replacing_a_move_keeps_the_later_ones_that_are_legal():
    game = game_of(
        "1. k3-m5 {a} o15-m13 2. j4-i5 {b} (2. m1-i5) (2. l4-k5) k15-i13 3. m5-n6 m13-l12 *"
    )
    star.edit(game, move=1).replace("o3-q5", keep_cut=False)
    assert (
        star.to_text(game) == "1. o3-q5 {a} 1... o15-m13\n2. j4-i5 {b} (2. l4-k5) 2... k15-i13\n*\n"
    )


def test_a_node_follows_its_move_and_says_when_it_is_gone():
    game = game_of(OPENING)
    old, other = star.edit(game, move=4), star.edit(game, move=2).play("l4-k5")
    other.promote()
    assert (other.is_main_line, old.is_main_line, old.number) == (True, False, 4)
    old.parent.delete()
    assert star.to_text(game) == "1. k3-m5 o15-m13\n2. l4-k5\n*\n"
    with pytest.raises(ValueError, match="deleted"):
        old.comments.append("late")


def test_deleting_from_a_won_game_takes_back_its_result():
    game = game_of(sample("filled-win"))
    last = star.edit(game)
    move, before = last.move, last.delete()
    assert (game.tags["Result"], star.check(game).problems) == ("*", [])
    before.play(move)
    assert (game.tags["Result"], star.check(game).problems) == ("1-0", [])


def test_data_is_replaced_in_place():
    node = star.edit(game_of("k3-m5 {Good [%eval 1] move}"))
    node.data.update(eval=0.25, clk="0:01")
    assert node.comments == ["Good [%eval 0.25] move", "[%clk 0:01]"]
    del node.data["clk"]
    assert node.comments == ["Good [%eval 0.25] move"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda game: star.edit(game, move=5), "no move 5"),
        (lambda game: star.edit(game, move=-1), "no move -1"),
        (lambda game: star.edit(game).play("m5-n6", mark="+"), "a mark is"),
        (lambda game: star.edit(game).play("m5-n6", data={"a": [1]}), "text or a finite number"),
        (lambda game: star.edit(game, move=1).finish("Blue", "time"), "after the last move"),
        (lambda game: star.edit(game).finish("blue", "time"), "the winner is"),
        (lambda game: star.edit(game).finish(None, "resignation"), "takes a winner"),
        (lambda game: setattr(star.edit(game), "comments", "abc"), "list of texts"),
        (lambda game: star.edit(game).comments.append("x" * 5_000_000), "4 MiB"),
    ],
)
def test_a_wrong_edit_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        change(game := game_of(OPENING))
    assert star.to_text(game) == f"{OPENING}*\n"


def test_reopening_leaves_a_game_that_ended_on_the_board():
    game = game_of(sample("filled-win"))
    game.set_tag("Termination", "filled")
    before = star.to_text(game)
    star.edit(game).reopen()
    assert star.to_text(game) == before


def test_an_abandoned_game_goes_on_once_it_is_reopened():
    node = star.edit(game_of('[Termination "abandoned"] l4-k5 *'))
    with pytest.raises(ValueError, match="was abandoned"):
        node.play("n14-m13")
    node.reopen()
    assert star.to_text(node.play("n14-m13").game) == "1. l4-k5 n14-m13\n*\n"
