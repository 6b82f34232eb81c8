"""The report: one HTML file on the whole contest, which needs no network."""
