"""`harden`: searching for tests that fail wrong, slow and mutated solutions."""
