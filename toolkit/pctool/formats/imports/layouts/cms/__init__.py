"""A task for CMS, in the layout of its italy_yaml loader."""
