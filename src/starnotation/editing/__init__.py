"""Creating and changing records: nodes, the editor, tidying, merging and repair."""
