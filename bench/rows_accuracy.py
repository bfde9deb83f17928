"""The README's table: PAKT+ on the machine, and two strong peers. Nothing is chosen on a test file."""

import re
import tempfile
from pathlib import Path
from statistics import fmean

import pakt
from pakt.corpus.antifeatures import antifeatures_for
from pakt.machine.profile import total

from bench.common import Row, columns, corpus, peer
from bench.lab import AT_HAND

# News, questions, sentiment, Russian headlines, and many topics.
IN_THE_README = "r8", "trec", "mr", "lenta", "bank77"


def files(name):
    train, test = (pakt.Corpus.read(corpus(f"{name}-{part}")) for part in ("train", "test"))
    return train, test, antifeatures_for(train)


def per_cent_right(model, test):
    verdicts = map(model.topic, pakt.classify(model, test).winners)
    return 100 * fmean(entry.topic == verdict for entry, verdict in zip(test.entries, verdicts, strict=True))


def _table(learner, accuracy, corpora=AT_HAND):
    """`accuracy` gives, for a corpus, the per cent right and a note."""
    found = []
    for name in corpora:
        right, note = accuracy(name)
        found.append(right)
        yield Row(f"{learner}, {name}, % right", f"{right:.2f}", note=note)
    yield Row(f"{learner}, mean, % right", f"{fmean(found):.2f}")


def plus_on_the_machine():
    def accuracy(name):
        train, test, antifeatures = files(name)
        settings = pakt.PlusSettings(antifeatures=antifeatures)
        experiment = pakt.run([train.dealt()], test, settings, pakt.Machine(profile=True))
        assert experiment.parity, experiment.mismatch
        _, *steps = experiment.outcome.steps
        costs = " and ".join(f"{total(step.executed) / step.words:.0f}" for step in steps)
        silent = 100 * fmean(experiment.outcome.verdicts.winners < 0)
        note = f"{costs} instructions a word to learn and to classify; {max(step.storage for step in steps):,} bytes"
        return 100 * experiment.marks.right / experiment.marks.texts, f"{note}; {silent:.1f}% without a verdict"

    return _table("PAKT+", accuracy)


def plus_topic_after_topic():
    def accuracy(name):
        train, test, antifeatures = files(name)
        turns = {topic: turn for turn, topic in enumerate(train.topics)}
        in_turn = train.with_entries(sorted(train.entries, key=lambda entry: turns[entry.topic]))
        return per_cent_right(pakt.train([in_turn], pakt.PlusSettings(antifeatures=antifeatures)), test), ""

    return _table("PAKT+, topic after topic", accuracy)


def plus_on_unlearnt_languages():
    """Every corpus's model meets the test texts of each other language."""
    spoken = dict.fromkeys(AT_HAND, "English") | {"lenta": "Russian", "nplus1": "Russian"}
    models = {}
    for name in AT_HAND:
        train, _, antifeatures = files(name)
        models[name] = pakt.train([train.dealt()], pakt.PlusSettings(antifeatures=antifeatures))
    for name in "ag", "trec", "lenta", "german", "french", "swahili", "turkish", "ukrainian":
        test = pakt.Corpus.read(corpus(f"{name}-test"))
        given = {
            learnt: 100 * fmean(pakt.classify(model, test).winners >= 0)
            for learnt, model in models.items()
            if spoken[learnt] != spoken.get(name)
        }
        worst = max(given, key=given.get)
        work = f"PAKT+ of another language on {name}, most % with a verdict"
        yield Row(work, f"{given[worst]:.1f}", "", "10", given[worst] <= 10, f"the model of {worst}")


def _best_on_a_fifth(X, y, fit, choices):
    """The choice that does best on every fifth training text, having learnt the others."""
    learnt = [at for at in range(len(y)) if at % 5]

    def right(choice):
        predict = fit(X[learnt], y[learnt], choice)
        return fmean(predict(X[::5]) == y[::5])

    return max(choices, key=right)


def tuned_svm():
    """A linear SVM on sublinear tf-idf of word 1-2-grams and character 2-5-grams."""
    numpy, vectorizer = peer("numpy"), peer("sklearn.feature_extraction.text").TfidfVectorizer

    def fit(X, y, cost):
        return peer("sklearn.svm").LinearSVC(C=cost, tol=0.01, random_state=0).fit(X, y).predict

    def accuracy(name):
        (texts, topics), (exam, answers) = columns(f"{name}-train"), columns(f"{name}-test")
        features = peer("sklearn.pipeline").make_union(
            vectorizer(sublinear_tf=True, ngram_range=(1, 2), token_pattern=r"\w+"),
            vectorizer(sublinear_tf=True, ngram_range=(2, 5), analyzer="char_wb", min_df=2),
        )
        X, y = features.fit_transform(texts), numpy.array(topics)
        cost = _best_on_a_fifth(X, y, fit, [0.1, 0.3, 1, 3])
        return 100 * fmean(fit(X, y, cost)(features.transform(exam)) == answers), f"C = {cost}"

    return _table("Tuned SVM", accuracy, IN_THE_README)


def quantised_fasttext():
    """Pruned and quantised to about the machine's size."""
    numpy, fasttext, sizes = peer("numpy"), peer("fasttext"), []

    def lines(texts):
        return numpy.array([" ".join(re.findall(r"\w+", text.lower())) for text in texts], object)

    def fit(X, y, choice):
        topics, order = sorted(set(y)), numpy.random.default_rng(0).permutation(len(y))
        with tempfile.TemporaryDirectory() as folder:
            path, saved = Path(folder, "texts"), Path(folder, "model")
            path.write_text("".join(f"__label__{topics.index(y[at])} {X[at]}\n" for at in order), encoding="utf-8")
            options = {"dim": 32, "bucket": 200_000, "thread": 1, "verbose": 0, "lr": 0.5}
            model = fasttext.train_supervised(str(path), **options | choice)
            model.quantize(str(path), cutoff=5000, dsub=4, qnorm=True, retrain=True, verbose=0)
            model.save_model(str(saved))
            sizes.append(saved.stat().st_size)
        return lambda X: numpy.array([topics[int(best[0][9:])] for best in model.predict(list(X))[0]])

    def accuracy(name):
        (texts, topics), (exam, answers) = columns(f"{name}-train"), columns(f"{name}-test")
        X, y = lines(texts), numpy.array(topics)
        choices = [{"epoch": epochs, "wordNgrams": words} for epochs, words in ((10, 1), (40, 1), (40, 2))]
        choice = _best_on_a_fifth(X, y, fit, choices)
        return 100 * fmean(fit(X, y, choice)(lines(exam)) == answers), f"{choice}; {sizes[-1]:,} bytes"

    return _table("Quantised fastText", accuracy, IN_THE_README)


MEASURES = [plus_on_the_machine, plus_topic_after_topic, plus_on_unlearnt_languages, tuned_svm, quantised_fasttext]
