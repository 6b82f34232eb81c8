"""Packages for judges. registry.py lists the formats."""
