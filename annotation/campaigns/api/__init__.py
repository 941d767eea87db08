"""The REST API: one half for organisers, one for contributors."""
