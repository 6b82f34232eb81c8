"""What a compiled spec calls while it runs.

The standalone validator is these modules pasted together. So they use only the standard library
of Python 3.8, import each other only as `from pctool.spec.validate.runtime.X import a, b`, and
never give one top-level name to two things.
"""
