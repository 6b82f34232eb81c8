"""Building a program, starting it within its limits, and talking to it."""
