"""`stress`: two solutions against each other."""
