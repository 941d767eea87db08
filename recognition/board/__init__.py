"""Splits a page into diagrams and notes, and says which notations each diagram may be in."""
