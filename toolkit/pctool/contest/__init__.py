"""The typed model of a contest's folders."""
