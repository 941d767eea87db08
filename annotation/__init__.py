"""Labelled data for the models: crowd campaigns, and the review of reported mistakes."""
