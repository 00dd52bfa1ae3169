"""The `starnote` command: argument parsing and printing only."""
