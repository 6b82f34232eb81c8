"""The tests of a problem whose setter wrote no plan."""
