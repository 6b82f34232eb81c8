"""Making a failing input small enough to read."""
