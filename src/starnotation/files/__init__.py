"""Open, decode, lock and replace files, and search folders."""
