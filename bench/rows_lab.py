"""PAKT+ and the laboratory. The test files were not used to choose any setting."""

import time
from collections import Counter
from statistics import fmean

import numpy as np
import pakt
from pakt.corpus.antifeatures import antifeatures_for
from pakt.machine.profile import total
from pakt.study.catalogue import CEILINGS, LEARNERS, PEERS

from bench.common import Row, columns, corpus, peer
from bench.lab import CORPORA, Course

SEEDS = range(10)


def _files(name):
    train, test = (pakt.Corpus.read(corpus(f"{name}-{part}")) for part in ("train", "test"))
    return train, test, pakt.PlusSettings(antifeatures=antifeatures_for(train))


def _unbounded_peers(name):
    """Per cent right for scikit-learn's naive Bayes, and for its linear SVM on tf-idf."""
    words, pipeline = peer("sklearn.feature_extraction.text"), peer("sklearn.pipeline").make_pipeline
    bayes = pipeline(words.CountVectorizer(), peer("sklearn.naive_bayes").MultinomialNB())
    svm = pipeline(words.TfidfVectorizer(), peer("sklearn.svm").LinearSVC(random_state=0))
    return [100 * model.fit(*columns(f"{name}-train")).score(*columns(f"{name}-test")) for model in (bayes, svm)]


def plus_on_the_machine():
    accuracies, svms = [], []
    for name in CORPORA:
        train, test, settings = _files(name)
        experiment = pakt.run([train.dealt()], test, settings, pakt.Machine(profile=True))
        assert experiment.parity, experiment.mismatch
        accuracies.append(accuracy := 100 * experiment.marks.right / experiment.marks.texts)
        bayes, svm = _unbounded_peers(name)
        svms.append(svm)
        best = max(bayes, svm)
        yield Row(
            f"PAKT+, {name}-test, % right", f"{accuracy:.1f}", f"{best:.1f}", f"{best - 1:.1f}", accuracy >= best - 1
        )
        _, *steps = experiment.outcome.steps
        learning, classifying = (total(step.executed) / step.words for step in steps)
        costs, note = f"{learning:.0f}, {classifying:.0f}", f"{max(step.storage for step in steps):,} bytes"
        met = max(learning, classifying) <= 300
        yield Row(f"PAKT+, {name}, instructions a word to learn, to classify", costs, "", "300", met, note)
    mean = fmean(accuracies)
    yield Row(
        "PAKT+, mean of the four, % right", f"{mean:.1f}", f"{fmean(svms):.1f}, a linear SVM", "90.7", mean >= 90.7
    )


def plus_topic_after_topic():
    for name in CORPORA:
        train, test, settings = _files(name)
        truth, topics = [entry.topic for entry in test.entries], train.topics
        accuracies = {False: [], True: []}
        for seed in SEEDS:
            chance = np.random.default_rng(seed)
            shuffled = [train.entries[at] for at in chance.permutation(len(train.entries))]
            turns = dict(zip(topics, chance.permutation(len(topics)), strict=True))
            for is_sorted, found in accuracies.items():
                entries = sorted(shuffled, key=lambda entry: turns[entry.topic]) if is_sorted else shuffled
                model = pakt.train([train.with_entries(entries)], settings)
                verdicts = map(model.topic, pakt.classify(model, test).winners)
                found.append(100 * fmean(map(str.__eq__, truth, map(str, verdicts))))
        losses = np.subtract(accuracies[False], accuracies[True])
        note = f"shuffled {fmean(accuracies[False]):.1f}; the worst of {len(SEEDS)} orders loses {losses.max():.1f}"
        yield Row(
            f"PAKT+, {name} sorted by topic, points lost", f"{losses.mean():.2f}", "", "1", losses.mean() < 1, note
        )


def plus_against_twice_the_bytes():
    for part, seeds, note in ("test", SEEDS, "no learner was tuned on these"), ("train", range(3), "all were"):
        courses = [Course(f"{name}-{part}", seed) for name in CORPORA for seed in seeds]
        for size in 4, 8, 16:
            ours = fmean(course.error("plus", size << 10) for course in courses)
            errors = {name: fmean(course.error(name, size << 11) for course in courses) for name in (*PEERS, "paper")}
            best = min(errors, key=errors.get)
            work, theirs = f"PAKT+ in {size}K, {part} files, prequential error %", errors[best]
            yield Row(
                work, f"{ours:.2f}", f"{theirs:.2f}, {best} in {2 * size}K", f"{theirs:.2f}", ours <= theirs, note
            )


def learners_against_river():
    course, naive_bayes = Course("r8-train", 0), peer("river.naive_bayes")
    bags = [Counter(text.words.tolist()) for text in course.texts]

    def river():
        model = naive_bayes.MultinomialNB()
        for bag, topic in zip(bags, course.topics.tolist(), strict=True):
            model.predict_one(bag)
            model.learn_one(bag, topic)

    theirs = _cpu_seconds(river)
    for name in LEARNERS:
        budgets = [None] if name in CEILINGS else [4 << 10, 16 << 10, 160 << 10]
        ratios = [theirs / _cpu_seconds(course.error, name, budget) for budget in budgets]
        note = "the same words for both" + ("" if name in CEILINGS else "; in 4K, 16K and 160K")
        ours = ", ".join(f"{ratio:.0f}×" for ratio in ratios)
        yield Row(
            f"{name}, a prequential pass over r8-train", ours, f"{theirs:.2f} s, river", "10×", min(ratios) >= 10, note
        )


def _cpu_seconds(work, *arguments):
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)


MEASURES = [plus_on_the_machine, plus_topic_after_topic, plus_against_twice_the_bytes, learners_against_river]
