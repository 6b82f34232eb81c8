"""`check`: everything that must hold before export."""
