"""Languages, programs, and the files that a program depends on."""
