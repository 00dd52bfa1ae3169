"""Creating and changing records: nodes, the editor, tidying and merging."""
