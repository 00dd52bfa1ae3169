"""Reviews of games, and puzzles. (`starnotation.review` is the name of a function.)"""
