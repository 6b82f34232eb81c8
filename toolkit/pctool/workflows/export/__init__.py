"""`export`: check the problems, prove their packages, and write all of them or none."""
