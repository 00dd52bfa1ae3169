"""Fits the chance to win on games between mixed levels: python -m training.fit_chances

Each position is judged as a review judges it, and the slopes are those of a logistic regression.
"""

import json
import random
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from harness.players import mixed_game
from starnotation.analysis.hints import WIN_SCORE, hints_for
from starnotation.analysis.review import DEFAULT_LIMIT
from starnotation.analysis.win_chance import STAGES, compress_lead, stage_weights
from training.fit_weights import FOLDER

SEEDS = range(1_000_000, 1_001_600)
_POSITIONS_A_GAME = 8
# Keeps neighbouring stages alike where games are few.
_SMOOTHING = 8.0


def cases(seed: int) -> list[tuple[bool, list[float], bool]]:
    """For some positions: whether it is a race, the lead by stage, and whether Blue won."""
    verdict, rng, rows = mixed_game(seed), random.Random(seed), []
    for played in rng.sample(verdict.moves, _POSITIONS_A_GAME) if verdict.winner else ():
        (hint,) = hints_for(played.before, DEFAULT_LIMIT)
        blue, coral = hint.outlook.moves_left
        if abs(hint.score) < WIN_SCORE:
            lead = [
                share * compress_lead(coral - blue) for share in stage_weights(min(blue, coral))
            ]
            rows.append(
                (bool(hint.finishes) and all(hint.finishes), lead, verdict.winner == "Blue")
            )
    return rows


def slopes(leads: list[list[float]], wins: list[bool]) -> list[float]:
    """By Newton's method."""
    x, y, found = np.array(leads), np.array(wins), np.ones(len(STAGES))
    steps = np.diff(np.eye(len(STAGES)), axis=0)
    smoothing = _SMOOTHING * steps.T @ steps
    for _ in range(30):
        chance = 1 / (1 + np.exp(-x @ found))
        curvature = x.T * (chance * (1 - chance)) @ x + smoothing
        found -= np.linalg.solve(curvature, x.T @ (chance - y) + smoothing @ found)
    return [round(float(one), 3) for one in found]


def main() -> None:
    with ProcessPoolExecutor() as pool:
        rows = [row for game in pool.map(cases, SEEDS, chunksize=20) for row in game]
    fitted = {
        name: slopes(*zip(*(row[1:] for row in rows if row[0] == is_race), strict=True))
        for name, is_race in (("search", False), ("race", True))
    }
    print(fitted)
    (FOLDER / "chance.json").write_text(json.dumps(fitted) + "\n")


if __name__ == "__main__":
    main()
