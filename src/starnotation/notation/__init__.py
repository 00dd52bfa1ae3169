"""Text to a record and back: decode, find each game, normalise, parse, write."""
