"""Experiments that set methods side by side."""
