"""The reference against the rules of docs/plus.md, taken literally."""

import random

import pakt
import pytest
from made_up import EXAM, LEARN, RELEARN, corpus_of, random_case
from methods.plus.literal import Literal, code_of
from pakt.corpus.documents import read_all
from pakt.dkoi.code import decode
from pakt.methods.plus import corpora
from pakt.methods.plus.design import Design
from pakt.methods.plus.table import FAMILIARITY


def sentences(path):
    return [(text.topic, sentence) for text in read_all(path) for sentence in text.content.split(". ")]


def literally(texts, exam, settings):
    literal = Literal(settings.lexicon, set(map(decode, settings.antifeatures)))
    for topic, text in texts:
        literal.learn(topic, text)
    seats = (cell for seats in literal.sets for cell in seats)
    cells = [[cell.tag, 32 * code_of(cell.count) + cell.check, cell.weight] if cell else [0, 0, 0] for cell in seats]
    familiarities = [literal.familiarity.get(topic, 0) for topic in range(len(literal.topics))]
    return cells, (literal.evicted, familiarities), [literal.classify(text) for _, text in exam]


def by_the_reference(texts, exam, settings):
    model = pakt.train([corpus_of(texts)], settings)
    winners, scores = pakt.classify(model, corpus_of(exam))
    cells = list(map(list, zip(*(column.tolist() for column in model.table[:3]), strict=True)))
    tallies = model.evictions, model.standing[:, FAMILIARITY].tolist()
    return cells, tallies, list(zip(map(model.topic, winners), scores.tolist(), strict=True))


@pytest.fixture(scope="module")
def sample():
    """Short texts and very long ones; dealt, in streaks and with a topic long absent; some in part foreign."""
    chance, short = random.Random(1), sentences(LEARN)
    dealt = chance.sample(short, len(short))
    long = [(topic, " ".join(text for _, text in chance.sample(short, 40))) for topic, _ in dealt[:3]]
    texts = [("old", "the police said"), *dealt[:150], *long, *short[:30], *dealt[150:], *[("old", "police said")] * 2]
    foreign = [
        (None, text + " чужое" + "".join(f" слово{n}" for n in range(size)))
        for size, (_, text) in enumerate(short[:60])
    ]
    case = texts, sentences(EXAM) + long + foreign, pakt.PlusSettings(1200, pakt.read_antifeatures("en"))
    return case, literally(*case)


def test_the_sample(sample):
    case, (cells, tallies, verdicts) = sample
    assert by_the_reference(*case) == (cells, tallies, verdicts)
    assert tallies[0] > 100 and max(stamp for _, stamp, _ in cells) > 32 * 256
    assert {topic is None for topic, _ in verdicts[-60:]} == {True, False}


@pytest.mark.parametrize("constant", [name for name in Design._fields if name != "version"])
def test_it_would_notice_a_change_in_any_constant(constant, sample, monkeypatch):
    case, expected = sample
    changed = Design()._replace(**{constant: getattr(Design(), constant) * 2 // 3})
    monkeypatch.setattr(corpora, "_DESIGN", changed)
    assert by_the_reference(*case) != expected


@pytest.mark.parametrize("seed", range(12))
def test_random_corpora_in_tiny_tables(seed):
    learn, relearn, exam, settings = random_case(seed, most_topics=[8, 40][seed % 2])
    case = (
        learn + relearn * 4 + sorted(relearn),
        exam,
        pakt.PlusSettings([7, 24, 100, 700][seed % 4], settings.antifeatures),
    )
    assert by_the_reference(*case) == literally(*case)


def test_whole_texts_in_the_default_table():
    texts, exam = ([(text.topic, text.content) for text in read_all(path)] for path in (RELEARN, EXAM))
    case = texts[::2] + texts[1::2], exam, pakt.PlusSettings()
    assert by_the_reference(*case) == literally(*case)
