"""Sketchweb's recognition library: ink in, document out. It needs no Django. See docs/library.md.

torch is imported when a model is first loaded, so reading and exporting files stays light.
"""

from recognition.formats import export, read
from recognition.ink.document import Document, InkError
from recognition.marking import mark
from recognition.model import DamagedModelError, Model, load_model
from recognition.pipeline import analyse_strokes, recognize, run

__all__ = [
    "DamagedModelError",
    "Document",
    "InkError",
    "Model",
    "analyse_strokes",
    "export",
    "load_model",
    "mark",
    "read",
    "recognize",
    "run",
]
