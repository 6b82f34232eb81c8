"""`pctool tune`: the search, for any program that prints a score."""
