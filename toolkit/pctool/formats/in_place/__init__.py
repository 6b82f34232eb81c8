"""Packages of other tools, read and added to where they lie."""
