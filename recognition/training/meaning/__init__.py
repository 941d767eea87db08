"""Measuring what matters to a user: whether a diagram means what was drawn, and whether we were right to be sure."""
