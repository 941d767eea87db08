"""One module a topic, each with a `run` function. `manage.py benchmark` lists and runs them."""
