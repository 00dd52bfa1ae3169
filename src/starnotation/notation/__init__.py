"""Text to record and back: decode, split into games, parse, write."""
