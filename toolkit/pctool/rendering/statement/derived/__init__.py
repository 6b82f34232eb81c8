"""The sections that follow from the spec and problem.yaml."""
