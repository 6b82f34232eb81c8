"""A problem's folder for a DMOJ judge."""
