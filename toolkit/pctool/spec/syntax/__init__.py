"""From the text of an input.spec to a typed tree."""
