"""A task or a contest for CMS, in the layout that its italy_yaml loader reads."""
