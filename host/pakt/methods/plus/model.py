"""A trained PAKT+, the same whichever engine made it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, cast

import numpy as np

from pakt.corpus.folded import Corpus
from pakt.dkoi.words import WORD, Words
from pakt.methods.cards import Punched
from pakt.methods.deck import JobStep
from pakt.methods.model import Description, Explanation, Fact, Model, Verdicts
from pakt.methods.plus import description, job, stored
from pakt.methods.plus.labels import Labels, Lexicon, spelt
from pakt.methods.plus.settings import SMALLEST_TABLE, PlusSettings
from pakt.methods.plus.table import CHECKS, EVICTED, STANDING, TEXTS, TOTALS, WORDS, Standing, Table, count_of
from pakt.support.arrays import Integers

_KEYWORDS_IN_A_TOPIC = 30


@dataclass(frozen=True, eq=False)
class PlusModel(Model):
    settings: PlusSettings
    topic_names: tuple[str, ...]
    table: Table = field(repr=False)
    standing: Standing = field(repr=False)
    totals: Integers = field(repr=False)
    labels: Labels = field(repr=False)
    # If it came from version 1, that table's buckets: it still tells stems apart only as well as they did.
    old_buckets: int = 0

    compared = "table (byte for byte)"
    unit = "cell"
    size_member = "plussize.inc"
    most_topics = job.MOST_TOPICS

    @classmethod
    def blank(cls, settings: PlusSettings) -> Self:
        table = Table.empty(settings.lexicon)
        standing, totals = np.zeros((0, STANDING), np.int32), np.zeros((0, TOTALS), np.int64)
        return cls(settings, (), table, standing, totals, Labels.empty(len(table.tags)))

    def widened(self, topics: tuple[str, ...]) -> Self:
        """A copy with room for the new topics that follow its own."""
        new = len(topics) - len(self.topics)
        standing = np.vstack([self.standing, np.zeros((new, STANDING), np.int32)])
        totals = np.vstack([self.totals, np.zeros((new, TOTALS), np.int64)])
        table, labels = self.table.copy(), self.labels.copy()
        return type(self)(self.settings, topics, table, standing, totals, labels, self.old_buckets)

    def learn(self, corpora: Sequence[Corpus]) -> Self:
        from pakt.methods.plus.corpora import learn

        model = self.widened(self.topics_after(corpora))
        learn(model, corpora)
        return model

    def classify(self, corpus: Corpus) -> Verdicts:
        from pakt.methods.plus.corpora import classify

        return classify(self, corpus)

    def explain(self, corpus: Corpus) -> Iterator[Explanation]:
        """PAKT+ has no arcs of its own, so c(i, j) is by how much i outvotes j."""
        from pakt.methods.plus.corpora import voters

        for words, times, added in voters(self, corpus):
            scores = added.sum(axis=0)
            yield self._explanation(spelt(words), times, added, scores[:, None] - scores)

    def facts(self) -> Iterator[Fact]:
        for topic, tally in zip(self.topics, np.hstack([self.standing, self.totals]).tolist(), strict=True):
            yield f"the texts, recency, familiarity, words and evictions of the topic {topic}", tally
        for seat, cell in enumerate(np.column_stack(self.table[:3]).tolist()):
            yield f"the tag, stamp and weight in seat {seat}", cell

    def describe(self) -> Description:
        return description.describe(self)

    def to_json(self) -> dict[str, Any]:
        return stored.to_json(self)

    @classmethod
    def from_json(cls, data: dict[str, Any], settings: PlusSettings) -> Self:
        model = cls.blank(settings).widened(tuple(str(topic["name"]) for topic in data["topics"]))
        if "rows" in data:
            from pakt.methods.plus.migration import migrate

            return cast(Self, migrate(model, data))
        return cast(Self, stored.read(model, data))

    @property
    def file_version(self) -> int:
        return 2

    def steps(self, batches: int, exam: bool) -> list[JobStep]:
        return list(job.steps(self, batches, exam))

    def teletype_steps(self, earlier: Self | None) -> list[JobStep]:
        return [job.teletype_step(self, earlier)]

    def sizes(self, program: str, corpora: Sequence[Corpus]) -> Iterator[dict[str, int]]:
        return job.sizes(self, len(self.topics_after(corpora)))

    def lexicons(self) -> range:
        return range(0) if self.topics else range(SMALLEST_TABLE, job.MOST_CELLS + 1)

    def from_cards(self, punched: Punched, corpora: Sequence[Corpus]) -> Self:
        from pakt.methods.plus.corpora import label

        model = self.widened(self.topics_after(corpora))
        job.read_punched(model, punched)
        label(model, corpora)
        return model

    @property
    def topics(self) -> tuple[str, ...]:
        return self.topic_names

    @property
    def topic_words(self) -> Integers:
        return self.totals[:, WORDS]

    @property
    def topic_texts(self) -> Integers:
        return self.standing[:, TEXTS].astype(np.int64)

    @cached_property
    def lexicon(self) -> Lexicon:
        held = np.flatnonzero(self.table.tags)
        return Lexicon.of(self.labels, held, count_of(self.table.stamps[held].astype(np.int64) // CHECKS))

    @property
    def lexicon_size(self) -> int:
        """Words and pairs."""
        return len(self.lexicon.words)

    @property
    def evictions(self) -> int:
        """Each is of one cell."""
        return int(self.totals[:, EVICTED].sum())

    @cached_property
    def topic_keywords(self) -> list[Words]:
        """Every cell votes. These are a topic's most telling words: commoner in it than in any other, and by most."""
        words, _, features, topics, counts = self.lexicon
        frequencies = counts / np.maximum(self.topic_texts, 1)[topics]
        order = np.lexsort((-frequencies, features))
        topics, frequencies, first = topics[order], frequencies[order], np.diff(features, prepend=-1) > 0
        leads = (frequencies - np.append(frequencies[1:] * ~first[1:], 0))[first]
        telling = (leads > 0) & (words[:, 0] == b"") & ~np.isin(words[:, 1], np.array(self.settings.antifeatures, WORD))
        ranked = np.flatnonzero(telling)[np.argsort(-leads[telling], kind="stable")]
        leaders = topics[first][ranked]
        return [words[ranked[leaders == topic][:_KEYWORDS_IN_A_TOPIC], 1] for topic in range(len(self.topics))]

    @property
    def keywords(self) -> Words:
        return np.unique(np.concatenate([np.zeros(0, WORD), *self.topic_keywords]))
