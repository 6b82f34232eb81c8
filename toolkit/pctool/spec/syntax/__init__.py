"""The typed tree of a spec, and the text that it came from."""
