"""The domains that a user may choose."""

from recognition.domains import DOMAINS

AUTO = "auto"
DOMAIN_NAMES = (AUTO, *DOMAINS, "shapes", "text")
