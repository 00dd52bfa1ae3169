"""A game as written and where its parts stand. Nothing here is known to be legal."""
