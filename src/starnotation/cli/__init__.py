"""The `starnote` command: arguments and printing only, one file a command."""
