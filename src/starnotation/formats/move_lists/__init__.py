"""Move lists in any coordinates: find what could be moves, then the reading that replays."""
