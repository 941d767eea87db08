"""The kinds of diagram. Each module describes one; the pipeline knows them only through `DOMAINS`."""

from recognition.domains import automaton, circuit, flowchart
from recognition.domains.base import Domain

DOMAINS: dict[str, Domain] = {module.DOMAIN.name: module.DOMAIN for module in (flowchart, automaton, circuit)}
