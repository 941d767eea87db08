"""The REST API. The pages send their forms to it."""
