"""A spec as steps, and the one interpreter that turns steps into rows of values."""
