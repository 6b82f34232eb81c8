"""`harden`, on the solutions alone or on candidates too."""
