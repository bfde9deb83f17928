"""PAKT: the 1981 text classifier, on an emulated System/360 and in Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pakt.api.classifiers import NaiveBayes as NaiveBayes
    from pakt.api.classifiers import NearestNeighbours as NearestNeighbours
    from pakt.api.classifiers import Rocchio as Rocchio
    from pakt.api.engines import classify as classify
    from pakt.api.engines import retrain as retrain
    from pakt.api.engines import train as train
    from pakt.api.estimator import PaktClassifier as PaktClassifier
    from pakt.api.evaluation import evaluate as evaluate
    from pakt.api.experiment import run as run
    from pakt.api.model_file import load_model as load_model
    from pakt.api.model_file import save_model as save_model
    from pakt.api.model_file import update_model as update_model
    from pakt.api.summaries import load_weights as load_weights
    from pakt.api.summaries import save_weights as save_weights
    from pakt.api.summaries import summarize as summarize
    from pakt.api.summaries import tune as tune
    from pakt.corpus.antifeatures import read_antifeatures as read_antifeatures
    from pakt.corpus.documents import read_documents as read_documents
    from pakt.corpus.folded import Corpus as Corpus
    from pakt.corpus.reading import Reading as Reading
    from pakt.corpus.typography import Document as Document
    from pakt.machine.pakt_job import Machine as Machine
    from pakt.reference.settings import PlusSettings as PlusSettings
    from pakt.reference.settings import Settings as Settings
    from pakt.reference.summary.weights import Weights as Weights

# Imported on first use, so that the command line starts without numpy.
_HOMES = {
    "Corpus": "corpus.folded",
    "Document": "corpus.typography",
    "Machine": "machine.pakt_job",
    "NaiveBayes": "api.classifiers",
    "NearestNeighbours": "api.classifiers",
    "PaktClassifier": "api.estimator",
    "Reading": "corpus.reading",
    "Rocchio": "api.classifiers",
    "PlusSettings": "reference.settings",
    "Settings": "reference.settings",
    "Weights": "reference.summary.weights",
    "classify": "api.engines",
    "evaluate": "api.evaluation",
    "load_model": "api.model_file",
    "load_weights": "api.summaries",
    "read_antifeatures": "corpus.antifeatures",
    "read_documents": "corpus.documents",
    "retrain": "api.engines",
    "run": "api.experiment",
    "save_model": "api.model_file",
    "save_weights": "api.summaries",
    "summarize": "api.summaries",
    "train": "api.engines",
    "tune": "api.summaries",
    "update_model": "api.model_file",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pakt' has no attribute {name!r}")
    return getattr(import_module(f"pakt.{_HOMES[name]}"), name)
