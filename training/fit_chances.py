"""Fit the chance to win on games between mixed levels: python -m training.fit_chances

Each position is searched as a review would search it. A logistic regression gives the slopes.
"""

import json
import random
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from harness.players import mixed_game
from starnotation.engine.evaluation import STAGES, WIN_SCORE, compress_lead, stage_weights
from starnotation.engine.hints import hints_for
from starnotation.reviewing.review import DEFAULT_LIMIT
from training.fit_weights import FOLDER

SEEDS = range(1_000_000, 1_001_600)
_POSITIONS_PER_GAME = 8
# This penalty keeps the slopes of neighbouring stages close where there are few games.
_SMOOTHING = 8.0


def sample_rows(seed: int) -> list[tuple[bool, list[float], bool]]:
    """Sample one game. A row says if the position is a race, its lead by stage, and if Blue won."""
    verdict, rng, rows = mixed_game(seed), random.Random(seed), []
    for played in rng.sample(verdict.moves, _POSITIONS_PER_GAME) if verdict.winner else ():
        (hint,) = hints_for(played.before, DEFAULT_LIMIT)
        blue, coral = hint.outlook.moves_left
        if abs(hint.score) < WIN_SCORE:
            lead = [
                share * compress_lead(coral - blue) for share in stage_weights(min(blue, coral))
            ]
            rows.append((bool(hint.race), lead, verdict.winner == "Blue"))
    return rows


def fit_slopes(leads: list[list[float]], wins: list[bool]) -> list[float]:
    """Fit the logistic regression by Newton's method."""
    x, y, slopes = np.array(leads), np.array(wins), np.ones(len(STAGES))
    steps = np.diff(np.eye(len(STAGES)), axis=0)
    smoothing = _SMOOTHING * steps.T @ steps
    for _ in range(30):
        chance = 1 / (1 + np.exp(-x @ slopes))
        curvature = x.T * (chance * (1 - chance)) @ x + smoothing
        slopes -= np.linalg.solve(curvature, x.T @ (chance - y) + smoothing @ slopes)
    return [round(float(one), 3) for one in slopes]


def main() -> None:
    with ProcessPoolExecutor() as pool:
        rows = [row for game in pool.map(sample_rows, SEEDS, chunksize=20) for row in game]
    fitted = {
        name: fit_slopes(*zip(*(row[1:] for row in rows if row[0] == is_race), strict=True))
        for name, is_race in (("search", False), ("race", True))
    }
    print(fitted)
    (FOLDER / "chance.json").write_text(json.dumps(fitted) + "\n")


if __name__ == "__main__":
    main()
