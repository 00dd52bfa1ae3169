"""Games as JSON: `writer` and `reader` handle one game, and `stream` a file of them."""
