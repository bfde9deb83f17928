"""Models of version 1. The files in version1/ were made by the release that wrote that version."""

import json
import random
from pathlib import Path

import numpy as np
import pakt
import pytest
from made_up import EXAM, RELEARN, corpus_of
from pakt.classifier.model_file import model_bytes
from pakt.classifier.parity import model_mismatch
from pakt.methods.plus.model import PlusModel

OLD = Path(__file__).with_name("version1") / "sample.pakt"
DATA = json.loads(OLD.read_text().splitlines()[1])


def counts_in(data):
    return {word: [count << row[1] for count in row[3:]] for word, row in zip(data["words"], data["rows"], strict=True)}


def test_every_topic_word_and_count_is_kept(pakt_command):
    shown = json.loads(pakt_command("show", OLD, "--json").stdout)
    assert shown["topics"] == [
        {"name": topic["name"], "texts": topic["tally"][0], "words": topic["tally"][4]} for topic in DATA["topics"]
    ]
    assert shown["lexicon"] == counts_in(DATA)
    assert max(map(max, shown["lexicon"].values())) > 255


def sentences_and_long_mixtures():
    """A mixture has more stems than version 1 read, and a verdict that its end would often change."""
    texts = [json.loads(line)["text"] for line in RELEARN.read_text().splitlines()]
    sentences = [sentence for text in texts for sentence in text.split(". ")]
    chance = random.Random(0)
    mixtures = [" ".join([*chance.sample(sentences, 40), text * 3]) for text in texts]
    return corpus_of((None, text) for text in sentences + mixtures)


def test_the_verdicts_stay():
    winners = pakt.classify(pakt.load_model(OLD), sentences_and_long_mixtures()).winners
    before = [-1 if sign == "-" else int(sign) for sign in OLD.with_name("verdicts.txt").read_text().strip()]
    assert np.mean(winners == before) >= 0.99


def crowded():
    """So many counts that they only just fit in the old table's bytes, and stray from their sets."""
    kept = [2 + (number % 10 < 7) for number in range(len(DATA["rows"]))]
    rows = [
        [*row[:3], *(max(count, 1) * (topic < some) for topic, count in enumerate(row[3:]))]
        for row, some in zip(DATA["rows"], kept, strict=True)
    ]
    data = DATA | {"rows": rows}
    return data, PlusModel.from_json(data, pakt.load_model(OLD).settings)


def test_a_crowded_table_keeps_every_count_too():
    data, model = crowded()
    assert model.table.reach > 2
    assert dict(model.describe().lexicon) == counts_in(data)
    assert np.mean([bool(votes) for votes in dict(model.describe().fields)["votes"].values()]) > 0.99


@pytest.mark.parametrize("model", [lambda: pakt.load_model(OLD), lambda: crowded()[1]])
def test_it_retrains_and_classifies_on_both_engines_and_is_saved_whole(model, tmp_path):
    model, machine = model(), pakt.Machine()
    more = [pakt.Corpus.read(RELEARN).dealt(), corpus_of([("stars", "quasars"), ("long", EXAM.read_text())])]
    exam = sentences_and_long_mixtures()
    ours, theirs = pakt.retrain(model, more), machine.run(model, more, exam)
    assert model_mismatch(theirs.model, ours) is None
    assert (theirs.verdicts.scores == pakt.classify(ours, exam).scores).all()
    pakt.save_model(model, tmp_path / "m")
    assert model_bytes(pakt.retrain(pakt.load_model(tmp_path / "m"), more)) == model_bytes(ours)
