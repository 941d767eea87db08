"""The handwriting reader: a label's strokes in, ranked readings out. `reader.Reader` is the way in."""
