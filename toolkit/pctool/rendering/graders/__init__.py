"""Graders derived from a spec, and what contestants get to build with a grader."""
