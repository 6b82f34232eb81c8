"""Checkers, validators and interactors, and the verdicts that they give."""
