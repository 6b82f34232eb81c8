"""A module or a folder for each layout that can be imported."""
