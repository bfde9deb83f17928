"""The laboratory's learners and measures."""

import pickle
from collections import Counter

import numpy as np
import pakt
import pytest
from made_up import EXAM, LEARN, RELEARN, corpus_of, random_case
from pakt.dkoi.code import decode
from pakt.study.catalogue import CEILINGS, LEARNERS, LearnerSpec
from pakt.study.cell import Cell, run_cell
from pakt.study.learner import Room
from pakt.study.streams import Material
from pakt.study.trainer import Trainer
from pakt.support.intervals import Estimate
from scipy.stats import ttest_1samp
from sklearn.naive_bayes import MultinomialNB

BOUNDED = [name for name in LEARNERS if name not in CEILINGS]


def material_of(corpus, antifeatures=(), learnable=None):
    size = len(corpus.entries)
    return Material.of("made up", corpus, antifeatures, learnable or size, -np.arange(size, dtype=float))


@pytest.fixture(scope="module")
def sample():
    return material_of(pakt.Corpus.read(LEARN, RELEARN, EXAM), pakt.read_antifeatures("en"))


def taught(material, use, budget, count=None, **parameters):
    """A trainer that has learnt the first `count` texts as they come."""
    room = Room(budget, material.labels[:count].max() + 1, material.content.spellings, 0, material.antifeatures)
    trainer = Trainer(LearnerSpec(use, use, parameters).make(room))
    trainer.train(material.samples(np.arange(len(material.labels))[:count]), material.labels[:count].tolist())
    return trainer


@pytest.mark.parametrize("budget", [1024, 4096, 16384])
@pytest.mark.parametrize("use", BOUNDED)
def test_the_state_fits_the_budget_and_is_all_that_is_remembered(use, budget, sample):
    learner, blank = (taught(sample, use, budget, 60).learner for _ in range(2))
    fresh = LearnerSpec(use, use, {}).make(Room(budget, 5, sample.content.spellings, 0, sample.antifeatures))
    assert 0.9 * budget < sum(part.nbytes for part in learner.state) <= budget
    # Wiped of its state, it is a learner that never learnt.
    for part, empty in zip(blank.state, fresh.state, strict=True):
        part[...] = empty
    assert pickle.dumps(blank) == pickle.dumps(fresh) != pickle.dumps(learner)


@pytest.mark.parametrize("seed", range(30))
def test_the_papers_learner_is_the_reference(seed):
    learn, relearn, exam, settings = random_case(seed)
    if seed == 0:
        relearn = [*relearn, (learn[0][0], "often " * 40000), *relearn]
    texts, count = learn + relearn, len(learn + relearn)
    material = material_of(corpus_of(texts + exam), settings.antifeatures)
    options = {"criterion": settings.criterion, "share": settings.evict_share, "pair_size": settings.pair_size}
    trainer = taught(material, "paper", 600 + 40 * seed, count, **options)
    settings = pakt.Settings(**vars(trainer.learner.settings) | {"antifeatures": settings.antifeatures})
    model, held = pakt.train([corpus_of(texts)], settings), trainer.learner.held
    assert held.words.tolist() == model.lexicon.words.tolist()
    assert held.counts.tolist() == model.lexicon.counts.T.tolist()
    assert held.topic_words.tolist() == model.topic_words.tolist()
    verdicts = trainer.exam(material.samples(np.arange(count, len(material.labels))))
    assert verdicts.tolist() == pakt.classify(model, corpus_of(exam)).winners.tolist()
    words = material.content.spellings
    assert sorted(words[trainer.learner.keywords(words)]) == model.keywords.tolist()


def test_the_likelihood_rule_is_equation_4(sample):
    learner = taught(sample, "paper", None, 40, rule="likelihood").learner
    learner.settle()
    held, words = learner.held, sample.content.spellings
    counts, keywords = dict(zip(held.words, held.counts, strict=True)), set(words[learner.keywords(words)])
    for text in sample.samples(np.arange(40, 60)):
        expected = sum(np.log10(counts[word] + 0.5) for word in text.words if word in keywords)
        scores = learner.scores(text) / 1e6
        assert scores - scores[0] == pytest.approx(expected - expected[0], abs=1e-3)


@pytest.mark.parametrize(
    ("use", "kept"),
    [
        ("freeze", "A B C"),
        ("least-frequent", "A B E"),
        ("least-recent", "C D E"),
        ("paper", "B D E"),
        ("paper-once", "B C D"),
        ("space-saving", "A D E"),
    ],
)
def test_each_policy_keeps_its_own_words(use, kept):
    material = material_of(corpus_of([("x", "a a a b b"), ("y", "a a a"), ("y", "c"), ("y", "d"), ("y", "e")]))
    learner = taught(material, use, 88 + 3 * (23 if use in ("least-recent", "space-saving") else 19)).learner
    assert " ".join(sorted(map(decode, learner.held.words))) == kept


def test_space_saving_keeps_every_word_above_its_share(sample):
    held = taught(sample, "space-saving", 16384).learner.held
    times = Counter(sample.content.spellings[sample.content.running].tolist())
    frequent = {word for word, count in times.items() if count > times.total() / len(held.words)}
    assert len(frequent) > 10
    assert frequent <= set(held.words.tolist())


def test_unbounded_bayes_is_scikit_learns(sample):
    flat = {"smoothing": 4.0, "balance": 0.0, "prior": 1.0, "gain": 4.0, "norm": 0.0}
    flat |= {"stem": 12, "root": 12, "lead": 0, "power": 1.0, "short": 0}
    trainer = taught(sample, "unbounded-bayes", None, 40, **flat)
    content, texts = sample.content, range(len(sample.labels))
    bags = np.array([np.bincount(content.running[sample.span(t)], minlength=len(content.spellings)) for t in texts])
    theirs = MultinomialNB().fit(bags[:40], sample.labels[:40]).predict_joint_log_proba(bags[40:])
    ours = [trainer.learner.scores(text) - np.log(40) for text in sample.samples(np.array(texts[40:]))]
    assert np.array(ours) == pytest.approx(theirs, rel=1e-3)


def test_the_sketch_with_room_for_every_word_is_the_unbounded_model(sample):
    options = LEARNERS["unbounded-linear"].defaults
    sketch, exact = taught(sample, "awm-sketch", 2**18, active=0.5, **options), taught(sample, "unbounded-linear", None)
    assert sketch.guesses == exact.guesses
    assert not sketch.evictions and taught(sample, "awm-sketch", 2048).evictions


def test_the_measures_of_a_learner_that_remembers_two_words():
    texts = [("x", "a"), ("y", "b"), ("x", "a"), ("y", "c"), ("y", "b"), ("x", "a"), ("y", "c"), ("y", "b")]
    cell = Cell("made up", "given", 88 + 2 * 23, LearnerSpec("lru", "least-recent", {}), 0, 0.2)
    measures, log = run_cell(cell, material_of(corpus_of(texts), learnable=5), with_log=True)
    found = {each.measure: each.value for each in measures}
    assert log == [(4, "B", 1), (5, "A", 2)]
    assert (found["evicted_words"], found["evicted_and_seen_again"], found["evicted_counts"]) == (2, 1, 3)
    assert (found["prequential_error"], found["held_out_accuracy"]) == (4 / 5, 2 / 3)
    assert [each.value for each in measures if each.topic == "x"] == [1, 1, 1, 1, 0]
    assert [each.value for each in measures if each.topic == "y"] == [0, 0.5, 0.5, 0.5, 1]
    assert (found["forgetting"], found["backward_transfer"]) == (0.25, -0.25)


def test_an_interval_is_students():
    values = [0.1, 0.4, 0.2, 0.25]
    mean = Estimate.of_mean(values)
    assert ttest_1samp(values, 0).confidence_interval().high == pytest.approx(mean.value + mean.margin)
