"""SKETRACK: from strokes to a diagram. `recogniser.py` runs the stages in order."""
