"""Scripts that are copied into a checker's build."""
