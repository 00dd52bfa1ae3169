"""Record and rules to verdict: rule tags and setup, the replay, and the result."""
