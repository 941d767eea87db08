"""What a web process counts about itself. `sketchweb.monitoring` adds what the database knows, and serves both."""

from prometheus_client import Counter, Gauge, Histogram

SOCKETS = Gauge("sketchweb_sockets", "Open websockets in this process")
REFUSALS = Counter("sketchweb_refused_messages", "Websocket messages that were answered with an error")
COMMIT_SECONDS = Histogram("sketchweb_commit_seconds", "Time to commit an edit from a websocket, queueing included")
