"""Starter programs: a stub for the contestant, above input and output derived from the spec."""
