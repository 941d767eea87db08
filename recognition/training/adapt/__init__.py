"""Teaching a finished model a few corrected drawings, with no corpus, and judging the outcome. See docs/review.md.

`bundle.adapt` makes the candidate, one file here for each stage. `compare.compare` scores it against the model it
came from, on held-out cases and on `reference`.
"""
