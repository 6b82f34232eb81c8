"""The one way in which pcgen fails."""


class Error(ValueError):
    """A bad parameter, or a structure that cannot exist."""
