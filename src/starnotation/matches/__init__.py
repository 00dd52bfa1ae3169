"""Matches between engines: the schedule, openings, players, referee, file and SPRT."""
