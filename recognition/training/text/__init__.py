"""Training and measuring the handwriting reader."""
