"""problem.yaml and contest.yaml: their keys, and reading them."""
