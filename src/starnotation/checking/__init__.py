"""Check a record's tags, replay its moves and check its result, which gives a verdict."""
