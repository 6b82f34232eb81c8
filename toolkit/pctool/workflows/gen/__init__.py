"""`gen`: bringing tests/generated/ up to date with the plan."""
