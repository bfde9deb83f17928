"""PAKT: the 1981 text classifier, on an emulated System/360 and in Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pakt.api.engines import classify as classify
    from pakt.api.engines import retrain as retrain
    from pakt.api.engines import train as train
    from pakt.api.estimator import PaktClassifier as PaktClassifier
    from pakt.api.experiment import run as run
    from pakt.api.model_file import load_model as load_model
    from pakt.api.model_file import save_model as save_model
    from pakt.corpus.antifeatures import read_antifeatures as read_antifeatures
    from pakt.corpus.folded import Corpus as Corpus
    from pakt.machine.pakt_job import Machine as Machine
    from pakt.reference.settings import Settings as Settings

# Imported on first use, so that the command line starts without numpy.
_HOMES = {
    "Corpus": "corpus.folded",
    "Machine": "machine.pakt_job",
    "PaktClassifier": "api.estimator",
    "Settings": "reference.settings",
    "classify": "api.engines",
    "load_model": "api.model_file",
    "read_antifeatures": "corpus.antifeatures",
    "retrain": "api.engines",
    "run": "api.experiment",
    "save_model": "api.model_file",
    "train": "api.engines",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pakt' has no attribute {name!r}")
    return getattr(import_module(f"pakt.{_HOMES[name]}"), name)
