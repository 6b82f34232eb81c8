"""The Python starter's reading code."""
