"""Scripts that are copied into an instrumented build."""
