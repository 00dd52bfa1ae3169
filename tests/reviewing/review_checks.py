"""Checks a written review on the independent referee's board, as the viewer shows it."""

from itertools import pairwise

from reason_replay import Shown, alone, holes, replay_reason

from starnotation import check, strip, to_text
from starnotation.checking.cursor import Cursor
from starnotation.reviewing.comparison import positions_along
from starnotation.reviewing.notes import annotated
from starnotation.rules.board import NAMES
from starnotation_viewer.review_data import lessons_of
from starnotation_viewer.scene import Scene


def assert_playable(scene):
    """Play each chain that is drawn, on the position that it is drawn on."""
    position = scene.position
    for route in filter(None, [scene.better, *(arrow.route for arrow in scene.arrows)]):
        state = Shown.state_of(position)
        alone(state, position.owner(route[0]), [holes("-".join(NAMES[hole] for hole in route))])


def assert_sound(review):
    """Check every marked move of the written record, what is drawn, and the figures."""
    record = check(annotated(review))
    assert record.problems == []
    for reviewed, written in zip(review.moves, record.moves, strict=True):
        cursor = Cursor(record, made=reviewed.number)
        for choice in cursor.choices():
            for made in range(1, len(choice.line.moves) + 1) if choice.path else [choice.made]:
                assert_playable(Scene.at(Cursor(record, choice.path, made)))
        assert written.mark == reviewed.mark
        assert (
            reviewed.after.percent(reviewed.place) <= reviewed.before.percent(reviewed.place) + 10
        )
        assert reviewed.mark or reviewed.repeats or reviewed.wasted < 1
        if not reviewed.mark:
            continue
        better = [played.move for played in written.variations[-1].moves]
        game_line = [played.after for played in record.moves[reviewed.number - 1 :]]
        better_line = positions_along(written.before, better)
        assert better_line[0] != game_line[0]
        words = reviewed.reason.text
        assert words in " ".join(written.comments)
        replay_reason(words, written.before, written.move, better)
    for cursor, text in lessons_of(record):
        assert len(Scene.of_lesson(cursor).arrows) == 2 or "pass" in text
        assert_playable(Scene.of_lesson(cursor))
        assert review.moves[cursor.made].reason.text[1:] in text
    assert all(one.after == following.before for one, following in pairwise(review.moves))
    assert to_text(strip(record, "review")) == to_text(review.verdict)
