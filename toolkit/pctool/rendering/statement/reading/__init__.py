"""The steps from a setter's Markdown to a tree that every output can show."""
