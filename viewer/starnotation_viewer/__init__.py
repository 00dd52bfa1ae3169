"""Draw checked games in a terminal, as pictures or as a web page. It knows no rules of the game."""
