"""Languages, programs and their builds."""
