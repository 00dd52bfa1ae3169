"""Extracting the legal part of an invalid game, with comments on where and why it stops."""

from dataclasses import replace

from starnotation.checking.check import check
from starnotation.checking.replay import PlayedLine
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import Problem
from starnotation.record.game import Game, Tag
from starnotation.record.moves import Variation, WrittenMove
from starnotation.rules.results import UNFINISHED

_ENDING_TAGS = ("Result", "Termination")


def legal_part(verdict: Verdict) -> Verdict:
    """Return the verdict of the legal part, or the given verdict if no valid game can be made."""
    game, line = verdict.game, verdict.line
    if verdict.valid or not verdict.start or not (line.routes or game.tag_list):
        return verdict
    first: dict[str, Tag] = {}
    for tag in game.tag_list:
        first.setdefault(tag.name, replace(tag))
    part = Game([*first.values()], [*game.comments], _legal_moves(line), game.result)
    part.source, part.closing_comments = replace(game.source), [*game.closing_comments]
    errors = [problem for problem in verdict.problems if problem.severity == "error"]
    is_cut = bool(line.fault) or not game.whole
    for problem in errors:
        is_the_end = is_cut and problem is (line.fault or errors[-1])
        verb = "stops here" if is_the_end else "has an error"
        part.closing_comments.append(f"The record {verb}: {_describe(problem)}")
    if (is_cut and not line.outcome) or not check(part).valid:
        stated = [f'{tag.name} "{tag.value}"' for tag in part.tag_list if tag.name in _ENDING_TAGS]
        stated = stated or [verdict.result] * (verdict.result != UNFINISHED)
        part.closing_comments += [f"It states {' and '.join(stated)}."] if stated else []
        part.tag_list = [tag for tag in part.tag_list if tag.name not in _ENDING_TAGS]
        part.result = None
    return checked if (checked := check(part)).valid else verdict


def _legal_moves(line: PlayedLine) -> list[WrittenMove]:
    moves = []
    for played in line.moves:
        move = WrittenMove(played.move.route, played.mark, played.comments.copy())
        move.span = played.written.span
        move.variations = [_legal_variation(other) for other in played.variations]
        moves.append(move)
    return moves


def _legal_variation(line: PlayedLine) -> Variation:
    variation = Variation([*line.comments], _legal_moves(line))
    if line.fault:
        last = variation.moves[-1] if variation.moves else variation
        last.comments.append(f"This variation stops here: {_describe(line.fault)}")
    return variation


def _describe(problem: Problem) -> str:
    return f"{problem.code} at line {problem.line}, column {problem.column}: {problem.message}."
