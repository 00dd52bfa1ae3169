"""Import other programs' lists of moves. A file gives the games that it holds, or an error.

A *reading* says where the rows are (`rows`), where a row has its move (`shapes`) and how holes are
written (`coordinates`). An option such as `--match` only narrows the readings that are tried, so
stated and guessed ones take the same path. `replay` finds the games in a list of routes, with their
seats and rules, and `importer` makes the records.
"""
