"""Packages for judges. registry.py lists the formats, and package.py says what a format is."""
