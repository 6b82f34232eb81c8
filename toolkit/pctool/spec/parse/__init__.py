"""From the text of an input.spec to its typed tree."""
