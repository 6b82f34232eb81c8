"""A spec learnt by probing the validators."""
