"""A game as it is written, with the place of each part in the text. Legality is not checked."""
