"""The ICPC problem package: its two versions, and DOMjudge's kind of it."""
