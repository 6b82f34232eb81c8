"""`audit`: the holes in a package of another tool, found where it lies."""
