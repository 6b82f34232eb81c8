"""A toolkit for people who set programming contests."""
