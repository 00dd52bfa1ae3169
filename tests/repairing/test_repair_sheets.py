"""Repairing the slips that are made on a paper score sheet."""

import random

import pytest

from harness.typing_errors import SHEET_KINDS, sheet_with_slip
from starnotation import check, repair
from support import sample, verdict

TRUE = verdict(sample("filled-win"))
HEADING = "Thursday league\nBlue: Window seat\nCoral: Door seat\n\n"


def sheet(moves):
    rows = [f"{n // 2 + 1}. {' '.join(moves[n : n + 2])}\n" for n in range(0, len(moves), 2)]
    return "".join(rows) + TRUE.result


def true_moves():
    return ["-".join(played.move.ends) for played in TRUE.moves]


def exchanged(first, second):
    moves = true_moves()
    moves[first], moves[second] = moves[second], moves[first]
    return verdict(sheet(moves))


def test_swapped_columns_change_places():
    outcome = repair(exchanged(22, 23))
    assert check(outcome.game).positions() == TRUE.positions()
    (change,) = outcome.changes
    assert (change.line, change.slip, change.rivals) == (12, "moves in the wrong columns", [])


def test_a_move_a_round_early_is_put_back_and_is_not_taken_for_a_typo():
    broken = [one for at in range(10, 60) if not (one := exchanged(at, at + 2)).valid]
    assert len(broken) > 10
    for one in broken:
        assert one.first_error.suggestion is None
        outcome = repair(one)
        assert len(outcome.changes) == 1
        assert check(outcome.game).final == TRUE.final
        assert check(outcome.game).positions() == TRUE.positions() or outcome.changes[0].rivals


@pytest.mark.parametrize("sign", ["???", "?", "??", "?-?", "____", "(illegible)", "[?]", "？？？"])
@pytest.mark.parametrize("at", [0, 20, 21])
def test_an_illegible_move_is_worked_out(sign, at):
    moves = true_moves()
    moves[at] = sign
    outcome = repair(verdict(sheet(moves)))
    mended = check(outcome.game)
    assert mended.positions() == TRUE.positions()
    assert mended.moves[at].comments[0].startswith(f"repair: typed as {sign}")
    assert not any(played.mark for played in mended.moves)


@pytest.mark.parametrize("kind", SHEET_KINDS)
@pytest.mark.parametrize("name", ["filled-win", "variants/three-seats"])
def test_each_slip_in_any_layout(kind, name):
    true = verdict(sample(name))
    for seed in range(3):
        outcome = repair(sheet_with_slip(true, kind, random.Random(seed)))
        assert check(outcome.game).final == true.final


def test_a_move_keeps_its_notes_when_it_changes_places():
    mended = check(repair(verdict("1. o15-m13! {Coral's} k3-m5 {Blue's} 2. m1-i5 *")).game)
    notes = [(played.mark, played.comments[0]) for played in mended.moves[:2]]
    assert notes == [(None, "Blue's"), ("!", "Coral's")]
