"""Corpus loading, composers, trainers and metrics."""
