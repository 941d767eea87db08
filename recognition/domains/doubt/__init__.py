"""Doubt about meaning: each stage's runners-up become trial corrections, and only those that matter are asked."""
