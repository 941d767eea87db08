"""Generators of labelled drawings, from borrowed real ink or from a simulated pen or mouse."""
