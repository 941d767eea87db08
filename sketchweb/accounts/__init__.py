"""Users, guests among them, and their API tokens."""
