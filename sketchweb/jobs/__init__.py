"""Where work runs, in child processes or on Celery workers, and the model that it runs with."""
