"""Engines and the matches between them: the protocol, players, referee, schedule and file."""
