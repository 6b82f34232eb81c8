"""Judging many programs that nobody has read: judge, select, and harden's candidates."""
