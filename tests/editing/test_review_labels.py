"""A review labels what it adds, and nothing else is ever taken for a review's."""

import json
import random
import re
from collections import Counter
from functools import cache

import pytest

import starnotation as star
from harness.players import play_out
from starnotation.editing.editor import Editor, enter
from starnotation.editing.review_notes import (
    is_review_comment,
    is_reviewed,
    reason_in,
    without_labels,
)
from starnotation.notation.write import write
from starnotation.record.moves import MARKS, Variation, WrittenMove, all_moves
from starnotation_viewer.review_data import better_move, chances_after
from support import run, verdict, written

NODES = 20
SEEDS = range(24)
IMITATIONS = [
    "[%eval 0.3]",
    "[%eval -1.2] [%win 0.41]",
    "Sharp. [%win 0.50] [%clk 0:09:55]",
    "[%own-eval 2.0] [%own-win 0.66]",
    "[%own-own-win 0.10]",
    "[%review later]",
    r"\[%review-mark ?] \[%review eval 0.3, win 0.52]",
    "review: check whether k15-i13 was better",
    "review: Blue's chance falls from 60% to 48%; better is k5-l6. [%cal Gk3m5]",
    "review: moves 1 to 4. Blue: accuracy 50%, 1 slip.",
    "",
]


def game_of(text):
    return verdict(text).game


def json_text(game):
    return json.dumps(star.to_json(game))


def reread(game, rng):
    """The game after a trip through text or JSON."""
    return game_of(rng.choice([star.to_text, json_text])(game))


def unnumbered(game):
    """A comment quotes cut moves with whichever round numbers they had."""
    return re.sub(r"[0-9]+\.+ ", "", star.to_text(game))


@cache
def plain_and_reviewed(seed):
    """The text of a short game with many mistakes, and of its review."""
    moves = play_out(star.Position.start(), random.Random(seed), noise=9, most=12)
    game = star.new_game(moves)
    return star.to_text(game), star.to_text(star.review(game, nodes=NODES))


def imitating_game(seed):
    """A game whose author wrote, at random, the very things that a review will, and others."""
    rng = random.Random(seed)
    game, model = map(game_of, plain_and_reviewed(seed % 6))
    for move, noted in zip(game.moves, model.moves, strict=True):
        comments = [*without_labels(noted.comments), *rng.sample(IMITATIONS, 2)]
        move.comments.extend(rng.sample(comments, rng.randint(0, 3)))
        move.mark = rng.choice([None, noted.mark, rng.choice(MARKS)])
        for line in noted.variations:
            for length in rng.sample([1, 2, len(line.moves)], rng.randint(0, 2)):
                moves = [WrittenMove(one.route) for one in line.moves[:length]]
                move.variations.append(Variation([], moves))
    closing = [*without_labels(model.closing_comments), *IMITATIONS]
    game.closing_comments.extend(rng.sample(closing, 3))
    return game_of(star.to_text(game))


@pytest.mark.parametrize("seed", SEEDS)
def test_review_and_strip_restore_a_game_that_imitates_a_review(seed):
    rng, game = random.Random(seed), imitating_game(seed)
    assert not is_reviewed(game)
    assert star.to_text(star.strip(game, "review")) == star.to_text(game)
    reviewed = game
    for _ in range(rng.randint(1, 3)):
        part = rng.choice([None, (rng.randint(1, 6), rng.randint(6, 12))])
        again = rng.random() < 0.5
        reviewed = reread(star.review(reviewed, nodes=NODES, moves=part, again=again), rng)
        assert is_reviewed(reviewed)
        assert star.to_json(star.strip(reviewed, "review")) == star.to_json(game)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_edit_gives_the_author_the_same_game_with_or_without_a_review(seed):
    rng, game = random.Random(seed), imitating_game(seed)
    reviewed = star.review(game, nodes=NODES)
    number = rng.randint(1, 12)
    other = rng.choice(star.edit(game, number - 1).position.legal_moves())
    following = rng.choice(star.edit(game).position.legal_moves())
    edits = [
        lambda one: star.edit(one, number).replace(other),
        lambda one: star.edit(one, number).delete(),
        lambda one: star.edit(one).play(following),
        lambda one: setattr(star.edit(one, number), "mark", reviewed.moves[number - 1].mark),
        lambda one: star.edit(one, number).comments.append("[%eval 0.1] [%win 0.51]"),
    ]
    for change in edits:
        without, with_review = reread(game, rng), reread(reviewed, rng)
        change(without)
        change(with_review)
        assert unnumbered(star.strip(with_review, "review")) == unnumbered(without)


def authors_work(game):
    """Count the marks, comments and variations."""
    work = Counter(game.closing_comments)
    for move in all_moves(game.moves):
        work.update([move.mark, *move.comments, *(len(line.moves) for line in move.variations)])
    del work[None]
    return work


@pytest.mark.parametrize("seed", SEEDS[:8])
@pytest.mark.parametrize("has_review", [False, True])
def test_no_repair_or_change_of_rules_removes_what_the_author_wrote(seed, has_review):
    game = imitating_game(seed)
    edited = star.review(game, nodes=NODES) if has_review else imitating_game(seed)
    editor = Editor(verdict(star.to_text(edited)), lambda text: None)
    enter(editor, '[MoveLimit "none"]')
    assert authors_work(editor.cursor.verdict.game) == authors_work(game)
    mistyped = edited.moves[seed % 4]
    *hops, end = mistyped.route
    mistyped.route = (*hops, f"{end[0]}{int(end[1:]) + 1}")
    repair = star.repair(game_of(write(edited)))
    assert repair.valid
    assert not authors_work(game) - authors_work(star.strip(repair.game, "review"))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_replacement_removes_no_comment_of_the_authors(seed):
    rng, game = random.Random(seed), imitating_game(seed)
    own = Counter(comment for move in all_moves(game.moves) for comment in move.comments)
    node = star.edit(reviewed := star.review(game, nodes=NODES), rng.randint(1, 4))
    node.replace(rng.choice(node.parent.position.legal_moves()))
    text = star.to_text(star.strip(reviewed, "review")).replace("\\", "")
    assert all(text.count(comment.replace("\\", "")) >= own[comment] for comment in own)


def with_a_mistake():
    """A reviewed game, and the number of a move that has a mark, a comment and a line."""
    game = game_of(plain_and_reviewed(0)[1])
    return game, next(number for number, move in enumerate(game.moves, 1) if move.mark)


def test_the_editor_takes_a_whole_review_with_its_lessons():
    plain, reviewed = plain_and_reviewed(0)
    Editor(verdict(plain), (saved := []).append).adopt(game_of(reviewed))
    assert "[%review-lesson" in reviewed
    assert saved == [reviewed]


def reword(node):
    node.comments[-1] = node.comments[-1].replace("review:", "review: I doubt it, but")


def extend(node):
    while node.children:
        node = node.children[0]
    node.play(node.position.legal_moves()[0])


@pytest.mark.parametrize(
    ("annotate", "left"),
    [
        (lambda node: setattr(node, "mark", "!?"), ("!?", [], [])),
        (lambda node: node.data.update(eval=7), (None, ["[%eval 7]"], [])),
        (lambda node: node.data.update(win="0.99"), (None, ["[%win 0.99]"], [])),
        (lambda node: node.data.update(clk=7), (None, ["[%clk 7]"], [])),
        (lambda node: setattr(node, "data", {**node.data}), (None, [], [])),
        (lambda node: node.comments.insert(0, "Mine"), (None, ["Mine"], [])),
        (reword, (None, ["review: I doubt it"], [])),
        (lambda node: node.parent.children[1].comments.append("Yes"), (None, [], [4])),
        (lambda node: setattr(node.parent.children[1], "mark", "!"), (None, [], [4])),
        (lambda node: extend(node.parent.children[1]), (None, [], [5])),
    ],
)
@pytest.mark.parametrize("as_text", [star.to_text, json_text])
def test_what_the_author_changes_after_a_review_stays(annotate, left, as_text):
    game, number = with_a_mistake()
    annotate(star.edit(game, number))
    game = game_of(as_text(game))
    for rest in (game, star.review(game, nodes=NODES, again=True)):
        stripped = star.strip(rest, "review")
        move = stripped.moves[number - 1]
        comments = [comment.partition(",")[0] for comment in move.comments]
        assert (move.mark, comments, [len(line.moves) for line in move.variations]) == left
        assert "[%review" not in star.to_text(stripped)


def test_a_score_repeated_in_the_reviews_comment_is_the_authors():
    game, _ = with_a_mistake()
    score = f"[%eval {game.moves[0].data['eval']}]"
    game.moves[0].comments[0] += f" I agree: {score}"
    assert star.strip(game, "review").moves[0].comments == [f"I agree: {score}"]


def test_a_changed_summary_is_the_authors_and_a_wrapped_one_is_not():
    game, _ = with_a_mistake()
    summary = game.closing_comments[0]
    game.closing_comments[:] = [summary.replace(". ", ".\n"), f"{summary} Well played."]
    star.edit(game).delete()
    (left,) = star.strip(game, "review").closing_comments
    assert left == f"{without_labels([summary])[0]} Well played."


def test_a_promoted_line_is_the_authors_even_when_it_is_demoted_again():
    game, number = with_a_mistake()
    mistake, better = star.edit(game, number - 1).children
    better.promote()
    stripped = star.strip(game, "review")
    assert len(stripped.moves) == number - 1 + 4
    assert not any(move.mark or move.comments for move in all_moves(stripped.moves))
    mistake.promote()
    assert len(star.strip(game, "review").moves[number - 1].variations) == 1


@pytest.mark.parametrize("seed", SEEDS[:6])
@pytest.mark.parametrize("kind", ["comments", "marks", "variations"])
def test_a_review_can_be_stripped_after_anything_but_its_data(seed, kind):
    game = imitating_game(seed)
    partly = reread(star.strip(star.review(game, nodes=NODES), kind), random.Random(seed))
    rest = star.strip(partly, "review")
    assert star.to_text(star.strip(rest, kind)) == star.to_text(star.strip(game, kind))


def test_a_mark_given_after_the_marks_were_stripped_is_the_authors():
    game, number = with_a_mistake()
    unmarked = star.strip(game, "marks")
    unmarked.moves[number - 1].mark = game.moves[number - 1].mark
    assert star.strip(unmarked, "review").moves[number - 1].mark


def test_without_its_data_a_review_is_the_authors():
    game = star.strip(with_a_mistake()[0], "data")
    assert "review:" in star.to_text(game)
    assert star.to_text(star.strip(game, "review")) == star.to_text(game)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_a_merge_keeps_reviews_apart_from_what_the_authors_wrote(seed):
    games = [imitating_game(seed + offset) for offset in (0, 6, 1)]
    reviewed = [star.review(game, nodes=NODES) for game in games]
    (plain,), (tree,) = star.merge(games), star.merge(reviewed)
    assert star.to_text(star.strip(tree, "review")) == star.to_text(plain)
    for game in (reviewed[0], reviewed[2]):
        comments = [one for move in game.moves[2:] for one in move.comments]
        for comment in filter(is_review_comment, [*comments, *game.closing_comments]):
            assert comment in star.to_text(tree)


def test_a_review_without_labels_is_shown_and_never_removed():
    text = (
        "1. k3-m5 {[%eval 0.1] [%win 0.51]} 1... n14-m13? "
        "{[%eval 2.0] [%win 0.72]} {review: a longer chain missed: o15-m13 gains 2 holes. "
        "Coral's chance falls from 49% to 28%; better is o15-m13.} (1... o15-m13)\n"
        "* {review: Blue: accuracy 100%, no mistakes.}\n"
    )
    mistake = verdict(text).moves[1]
    assert (str(better_move(mistake)), chances_after(mistake)[0]) == ("o15-m13", 0.72)
    assert reason_in(mistake.comments).startswith("a longer chain missed")
    for game in (game_of(text), star.review(game_of(text), nodes=NODES, again=True)):
        assert star.to_text(star.strip(game, "review")) == text


def test_the_better_move_is_the_reviews_though_the_author_adds_a_line():
    game, number = with_a_mistake()
    before = star.edit(game, number - 1)
    known = [child.move for child in before.children]
    before.play(next(move for move in before.position.legal_moves() if move not in known))
    assert better_move(star.check(game).moves[number - 1]) == known[1]


NEVER_REVIEWED = (
    "1. l4-k5 {[%eval 0.2] [%win 0.51]} 1... n14-m13? {review: j14-i13 is better} (1... j14-i13)\n"
    "2. j4-i5 {[%eval 1.0]}\n*\n"
)


def test_repair_changes_only_the_typo_in_a_game_that_was_never_reviewed():
    path = written("game.txt", NEVER_REVIEWED.replace("l4-k5", "l4-k6"))
    repaired = game_of(run("repair", path).stdout)
    assert not authors_work(game_of(NEVER_REVIEWED)) - authors_work(repaired)


def test_replacing_a_move_keeps_the_authors_scores():
    game = game_of(NEVER_REVIEWED)
    assert star.edit(game, 1).replace("l4-m5") == []
    assert star.to_text(game) == NEVER_REVIEWED.replace("l4-k5", "l4-m5")
