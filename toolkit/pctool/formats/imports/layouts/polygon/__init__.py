"""A package as Polygon gives it out."""
