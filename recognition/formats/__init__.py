"""Files in and out. `read` knows a file by its content, and `export` writes a result in a named format."""

from recognition.formats.labels import keep_labels
from recognition.formats.reading import ACCEPTED, SUFFIXES, read
from recognition.formats.writing import EXPORTS, Export, export, exports_for

__all__ = ["ACCEPTED", "EXPORTS", "SUFFIXES", "Export", "export", "exports_for", "keep_labels", "read"]
