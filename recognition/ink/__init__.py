"""The document's types and the geometry of ink. Imports nothing else of the library."""
