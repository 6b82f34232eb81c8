"""The ICPC problem package: legacy, 2025-09, and DOMjudge's variant."""
