"""The reading code that the C++ and Java starters share."""
