"""The result of `pakt run`."""

import platform
from collections.abc import Iterator
from typing import Any

import numpy as np

import pakt
from pakt.api.experiment import Experiment
from pakt.report.model import summary_json, summary_line
from pakt.report.text import printable, table


def experiment_json(experiment: Experiment) -> dict[str, Any]:
    marks, outcome = experiment.marks, experiment.outcome
    versions = {"pakt": pakt.__version__, "python": platform.python_version(), "numpy": np.__version__}
    return {
        "parity": experiment.parity,
        "mismatch": experiment.mismatch,
        "accuracy": marks.right / marks.texts if marks.texts else None,
        "lenient_accuracy": (marks.right + marks.discrepancies) / marks.texts if marks.texts else None,
        "exam": marks._asdict(),
        **summary_json(outcome.model),
        "verdicts": [{"id": name, "topic": topic} for name, topic in experiment.verdicts],
        "steps": [step._asdict() for step in outcome.steps],
        "versions": versions | {"hercules": outcome.hercules_version},
    }


def experiment_lines(experiment: Experiment) -> Iterator[str]:
    marks, outcome = experiment.marks, experiment.outcome
    yield outcome.listing.rstrip()
    yield from ("", *table([("step", "words", "storage"), *outcome.steps]), "")
    yield f"Model: {summary_line(outcome.model)}."
    if marks.texts:
        yield (
            f"Exam: {marks.right} of {marks.texts} right ({marks.right / marks.texts:.1%}), "
            f"or {marks.right + marks.discrepancies} with the discrepancies that the examiner accepts; "
            f"errors: {marks.errors}, of them without a verdict: {marks.no_verdict}."
        )
    if experiment.parity is None:
        yield "Parity: not checked."
    elif experiment.mismatch:
        yield f"Parity: BROKEN. The first difference: {printable(experiment.mismatch)}."
    else:
        yield "Parity: exact. The reference has the same lexicon, evictions, keywords, weights, scores and verdicts."
