"""Composing whole pages, and training and scoring the network that splits them."""
