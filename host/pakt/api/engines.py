"""Training and classifying: in the reference, or on the emulated machine if one is given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pakt.corpus.folded import Corpus
from pakt.dkoi.fold import WORD_RUN
from pakt.errors import InputError
from pakt.reference import dictionary
from pakt.reference.dictionary import Verdicts
from pakt.reference.learning import learn, topics_after
from pakt.reference.lexicon import Lexicon
from pakt.reference.model import Model
from pakt.reference.settings import Settings

if TYPE_CHECKING:
    from pakt.machine.pakt_job import Machine


def train(corpora: Sequence[Corpus], settings: Settings, machine: "Machine | None" = None) -> Model:
    """Learns from each corpus in turn, in the order of its texts. `Corpus.dealt` gives the better order."""
    require_two_topics(corpora)
    return retrain(Model.of(Lexicon(), settings), corpora, machine)


def retrain(model: Model, corpora: Sequence[Corpus], machine: "Machine | None" = None) -> Model:
    """A new model that has also learnt `corpora`."""
    for corpus in corpora:
        if unlabelled := next((entry for entry in corpus.entries if entry.topic is None), None):
            raise InputError(f"{unlabelled.id}: a text to learn from needs a topic")
    if machine is not None:
        return machine.run(model, corpora).model
    lexicon = model.lexicon
    for corpus in corpora:
        lexicon = learn(lexicon, corpus, model.settings)
    return Model.of(lexicon, model.settings)


def classify(model: Model, corpus: Corpus, machine: "Machine | None" = None) -> Verdicts:
    if np.count_nonzero(model.lexicon.topic_words) < 2:
        raise InputError("the model has words from fewer than two topics; retrain it with texts of another")
    if machine is not None:
        return machine.run(model, exam=corpus).verdicts
    return dictionary.classify(model.dictionary, corpus)


def require_two_topics(corpora: Sequence[Corpus]) -> None:
    topics = topics_after((), corpora)
    names = ", ".join(corpus.name for corpus in corpora)
    if len(topics) < 2:
        found = f"every text has the topic {topics[0]!r}" if topics else "no text has a topic"
        raise InputError(f"{names}: {found}; PAKT needs at least two topics to tell apart")
    worded = (entry.topic for corpus in corpora for entry, folded in corpus if WORD_RUN.search(folded))
    first = next(worded, None)
    if all(topic == first for topic in worded):
        raise InputError(f"{names}: fewer than two topics have any words")


def with_settings(model: Model, settings: Settings) -> Model:
    """The same counts under other settings, as far as counts allow."""
    if set(settings.antifeatures) != set(model.settings.antifeatures):
        raise InputError("a model keeps the antifeatures that it was trained with; to change them, train a new one")
    if settings.lexicon < len(model.lexicon.words):
        raise InputError(f"the model's lexicon already has {len(model.lexicon.words)} words, over {settings.lexicon}")
    settings = replace(settings, antifeatures=model.settings.antifeatures)
    return model if settings == model.settings else Model.of(model.lexicon, settings)
