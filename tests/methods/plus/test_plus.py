"""PAKT+ in the reference and in the commands."""

import json

import numpy as np
import pakt
import pytest
from made_up import EXAM, LEARN, RELEARN, SAMPLE, corpus_of
from pakt.classifier.parity import model_mismatch
from pakt.errors import InputError

ENGLISH = pakt.PlusSettings(antifeatures=pakt.read_antifeatures("en"))


def test_parity_sees_one_byte():
    model = pakt.train([pakt.Corpus.read(LEARN)], ENGLISH)
    other = model.widened(model.topics)
    other.table.weights[9] += 1
    assert "seat 9" in model_mismatch(model, other)


def test_counts_keep_their_proportions_far_past_255():
    often = [("a", "both a")] * 3 + [("a", "none a")]
    seldom = [("b", "both b")] + [("b", "none b")] * 3
    model = pakt.train([corpus_of((often + seldom) * 1000).dealt()], pakt.PlusSettings(700))
    a, b = dict(model.describe().lexicon)["BOTH"]
    assert b > 10_000 and a / b == pytest.approx(3, rel=0.1)


def test_the_table_does_not_grow_with_the_topics():
    texts = [(f"topic{number}", f"w{number} and more") for number in range(1000)]
    few, many = (pakt.train([corpus_of(texts[:count])], ENGLISH) for count in (2, 1000))
    assert {dict(model.describe().fields)["table_bytes"] for model in (few, many)} == {4 * ENGLISH.lexicon}
    assert np.mean(pakt.classify(many, corpus_of(texts)).winners == np.arange(1000)) > 0.9


def test_function_words_and_their_order_decide_short_texts():
    texts = [("who", "who is it"), ("where", "where is it"), ("yes", "good not bad"), ("no", "bad not good")]
    model = pakt.train([corpus_of(texts * 5)], ENGLISH)
    assert pakt.classify(model, corpus_of(texts)).winners.tolist() == [0, 1, 2, 3]


def test_forms_of_a_word_are_one_stem():
    model = pakt.train([corpus_of([("a", "movie судья card"), ("b", "mover судно care")] * 3)], ENGLISH)
    forms = ["movies", "судьи", "судью", "cards", "movers", "судна", "cares"]
    assert pakt.classify(model, corpus_of((None, form) for form in forms)).winners.tolist() == [0, 0, 0, 0, 1, 1, 1]


def test_a_stem_is_shown_in_its_usual_form():
    model = pakt.train([corpus_of([("a", "status"), *[("a", "state")] * 3, ("a", "states"), ("b", "goal")])], ENGLISH)
    assert dict(model.describe().fields)["topic_keywords"] == {"a": ["STATE"], "b": ["GOAL"]}


def test_the_end_of_a_long_text_is_learnt_and_votes():
    padding = " ".join(f"w{number}" for number in range(1000))
    texts = [(topic, padding + "".join(f" {topic}{number}" for number in range(40))) for topic in "ab"]
    assert pakt.classify(pakt.train([corpus_of(texts * 5)], ENGLISH), corpus_of(texts)).winners.tolist() == [0, 1]


def test_an_unlearnt_language_gets_no_verdict_until_it_is_learnt():
    model = pakt.train([pakt.Corpus.read(LEARN, RELEARN).dealt()], pakt.PlusSettings(2000, ENGLISH.antifeatures))
    learn, exam = (pakt.Corpus.read(SAMPLE / "ru" / f"{name}.jsonl") for name in ("learn", "exam"))
    winners, scores = pakt.classify(model, exam)
    assert (winners == -1).all() and not scores.any()
    assert not any(why.keywords for why in model.explain(exam))
    assert (pakt.classify(model, pakt.Corpus.read(EXAM)).winners >= 0).all()
    assert (pakt.classify(pakt.retrain(model, [learn]), exam).winners >= 0).all()


def test_a_language_in_the_same_alphabet_gets_no_verdict_for_its_names_and_short_words():
    """The English texts have each of the French text's short words, but seldom."""
    strays = [("crime", "Police in La Paz, Le Mans and De Kalb en route")]
    model = pakt.train([pakt.Corpus.read(LEARN, RELEARN).dealt(), corpus_of(strays * 2)], ENGLISH)
    exam = [
        (None, "La police de La Paz et le maire de la ville en route"),
        (None, "The police of La Paz were en route"),
    ]
    assert list(map(model.topic, pakt.classify(model, corpus_of(exam)).winners)) == [None, "crime"]


def test_every_vote_is_named_as_the_text_spells_it():
    model = pakt.train([corpus_of([("a", "the president"), ("b", "a goal")] * 3)], ENGLISH)
    exam = corpus_of([(None, "The presidential president, the president")])
    shares = {share.word: share for share in next(model.explain(exam)).keywords}
    times = {"THE": 2, "^ THE": 1, "PRESIDENTIAL": 1, "THE PRESIDENTIAL": 1, "PRESIDENT": 2, "THE PRESIDENT": 1}
    times["PRESIDENT $"] = 1
    assert {word: share.times for word, share in shares.items()} == times
    assert sum(share.scores["a"] for share in shares.values()) * 1e6 == pytest.approx(model.classify(exam).scores[0, 0])
    votes = dict(model.describe().fields)["votes"]
    # The stem's frequency is 45 and then 45 + 41 + 34, so its strength is 26 and then 43.
    assert shares["PRESIDENTIAL"].scores["a"] == pytest.approx(26 * votes["PRESIDENT"]["a"])
    assert shares["PRESIDENT"].scores["a"] == pytest.approx((43 - 26) * votes["PRESIDENT"]["a"])
    for edge in "^ THE", "PRESIDENT $":
        assert shares[edge].scores["a"] == pytest.approx(15 * votes[edge]["a"])


def test_the_commands(pakt_command, tmp_path):
    (tmp_path / "new.jsonl").write_text('{"topic": "stars", "text": "Quasars, quasars and a quasar"}')
    pakt_command("train", LEARN, "--model", "m", "--method", "plus")
    pakt_command("retrain", "new.jsonl", "--model", "m")
    verdict = json.loads(pakt_command("classify", "-", "--model", "m", "--explain", "--json", stdin="Quasars!").stdout)
    assert (verdict["topic"], verdict["keywords"][0]["word"]) == ("stars", "QUASARS")
    shown = json.loads(pakt_command("show", "m", "--json").stdout)
    assert (shown["method"], shown["topic_keywords"]["stars"]) == ("plus", ["QUASARS"])
    words = pakt_command("show", "m", "--words").stdout
    assert "\nQUASARS: stars +" in words and f"a table of {shown['table_bytes']} bytes" in words
    assert "no setting pair size" in pakt_command("retrain", LEARN, "--model", "m", "--pair-size", 5, status=2).stderr
    assert "method is plus" in pakt_command("retrain", LEARN, "--model", "m", "--method", "paper", status=2).stderr


def test_the_estimator(tmp_path):
    records = [json.loads(line) for path in (LEARN, RELEARN) for line in path.read_text().splitlines()]
    texts, labels = [record["text"] for record in records], [record["topic"] == "sport" for record in records]
    classifier = pakt.PaktClassifier(method="plus").fit(texts[:40], labels[:40]).partial_fit(texts[40:], labels[40:])
    assert classifier.predict([*texts, "zebra"]).tolist() == [*labels, None]
    assert (classifier.decision_function(texts) > 0).tolist() == labels
    classifier.save(tmp_path / "m")
    assert pakt.PaktClassifier.load(tmp_path / "m").partial_fit(["x"], ["new"]).get_params()["method"] == "plus"
    with pytest.raises(InputError, match="keeps its method"):
        classifier.set_params(method="paper").partial_fit(texts, labels)


def test_accuracy_on_real_corpora(corpora):
    accuracies = []
    for name in "bbc", "r8", "ag", "nplus1", "ng20", "trec", "mr", "lenta", "bank77":
        train, test = (pakt.Corpus.read(corpora / f"{name}-{part}.jsonl") for part in ("train", "test"))
        antifeatures = pakt.read_antifeatures("ru" if name in ("nplus1", "lenta") else "en")
        model = pakt.train([train.dealt()], pakt.PlusSettings(antifeatures=antifeatures))
        verdicts = zip(test.entries, pakt.classify(model, test).winners, strict=True)
        accuracies.append(np.mean([entry.topic == model.topic(winner) for entry, winner in verdicts]))
    assert np.mean(accuracies[:4]) >= 0.906 and np.mean(accuracies) >= 0.86
