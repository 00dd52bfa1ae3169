"""Changing some games of a file, and harming nothing else."""
