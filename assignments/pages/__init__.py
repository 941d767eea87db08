"""The pages. They only show: what changes anything goes to the API, but for joining."""
