"""Other judges' layouts: export and import."""
