"""Typst, which sets the PDFs."""
