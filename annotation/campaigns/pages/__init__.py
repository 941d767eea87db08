"""Pages. They are read here, and but for the settings and joining they change things through the API."""
