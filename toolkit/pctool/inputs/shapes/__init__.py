"""Growing a small input into a large one of the same shape.

A shape is an input and a rule, which a seed picks. The same shape can be built at any size, so one
that proves slow or rare at a thousand values can be made again at a million.
"""
