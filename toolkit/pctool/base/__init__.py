"""What every layer shares: errors, findings, files, parameters, progress."""
