"""Parametric test generators."""
