"""Changing a user's record file safely: appending, rewriting, and saving one game."""
