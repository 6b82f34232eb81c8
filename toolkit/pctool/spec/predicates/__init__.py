"""One record for each predicate. To add one, decorate its check with `record.predicate`.

Exported validators carry a copy of the check and of the helpers that it calls, so these use only
Python 3.8 and its standard library. A check takes linear time and no recursion, and raises
ValueError where it has no answer.
"""
