"""The package that Polygon gives out."""
