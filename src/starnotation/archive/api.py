"""The public function `stats`."""

from starnotation.archive.batch import Sources, verdicts_in
from starnotation.archive.statistics import Statistics, game_summary
from starnotation.checking.verdict import Findings


def stats(sources: Sources) -> Statistics:
    """Results, endings, lengths and openings, as `starnote stats` gives them."""
    statistics = Statistics()
    for verdict in verdicts_in(sources):
        statistics.add(Findings.of(verdict, in_full=False), game_summary(verdict))
    return statistics
