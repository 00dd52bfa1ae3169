"""Read games from files, write them, and rewrite a user's file without harming it."""
