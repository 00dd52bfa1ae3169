"""Games as JSON: `moves` handles a move, `writer` and `reader` a game, and `stream` a file."""
