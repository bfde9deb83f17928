"""What the laboratory's benchmarks share. `python -m bench.lab LEARNER CELL_BYTES [BUDGET]...` tunes a peer."""

import sys
from statistics import fmean

import numpy as np
from pakt.corpus.antifeatures import antifeatures_for
from pakt.corpus.folded import Corpus
from pakt.methods.plus.design import LIMITS
from pakt.study.catalogue import LearnerSpec
from pakt.study.cell import Cell
from pakt.study.streams import Material
from pakt.study.trainer import Trainer

from bench.common import CORPORA as OWN_CORPORA
from bench.common import corpus

CORPORA = "bbc", "r8", "ag", "ng20", "trec", "mr", "lenta", "bank77"
# N+1 has no public copy, so it is used only where the files are at hand.
AT_HAND = CORPORA + ("nplus1",) * (OWN_CORPORA / "nplus1-train.jsonl").is_file()
# No study reaches these seeds.
_TUNING_SEEDS = range(1000, 1012)
_STEPS = 600
_BOUNDS = LIMITS | {"active": (0.001, 0.9), "power": (0, 2)}


class Course:
    """A file, shuffled, or the first `share` of it."""

    def __init__(self, material, seed, share=1):
        self.material, self.seed = material, seed
        self.stream = self._cell("plus", None, {}).stream(material)
        learnt = self.stream.learnt[: round(share * len(self.stream.learnt))]
        self.texts, self.topics = material.samples(learnt), self.stream.labels[learnt]

    def error(self, learner, budget, parameters=None):
        """Prequential, in per cent."""
        cell = self._cell(learner, budget, parameters or {})
        trainer = Trainer(cell.spec.make(cell.room(self.stream)))
        trainer.train(self.texts, self.topics.tolist())
        return 100 * np.mean(trainer.guesses != self.topics)

    def _cell(self, learner, budget, parameters):
        return Cell(self.material.name, "shuffled", budget, LearnerSpec(learner, learner, parameters), self.seed, 0)


def material_of(name):
    texts = Corpus.read(corpus(name))
    # One text stands for the test file, so that nothing else is held out.
    return Material.of(name, texts, antifeatures_for(texts), len(texts.entries) - 1, np.zeros(0))


def tune(learner, cell_bytes, budgets):
    """Spall's simultaneous perturbation of the parameters' logarithms, on the training files.

    Each step streams a third of every file, which is about as long as its test file.
    """
    materials = [material_of(f"{name}-train") for name in AT_HAND]
    draws = [[Course(material, seed, 1 / 3) for material in materials] for seed in _TUNING_SEEDS]
    first = LearnerSpec(learner, learner, {}).parameters
    del first["cell_bytes"]

    def parameters(shifts):
        moved = {"cell_bytes": cell_bytes}
        for (name, value), shift in zip(first.items(), shifts, strict=True):
            number = float(np.clip(value * np.exp(0.2 * shift), *_BOUNDS.get(name, (0, 10_000))))
            moved[name] = round(number) if isinstance(value, int) else float(f"{number:.2g}")
        return moved

    def error(shifts, courses, budget):
        return fmean(course.error(learner, budget, parameters(shifts)) for course in courses)

    chance, path, variance = np.random.default_rng(0), [np.zeros(len(first))], 0.1
    for step in range(_STEPS + 1):
        if step % 200 == 0:
            found = np.mean(path[-100:], axis=0)
            mean = fmean(error(found, courses, budget) for courses in draws[:3] for budget in budgets)
            print(f"{learner} after {step} steps: {mean:.2f}% with {parameters(found)}", flush=True)
        signs, trial = (
            chance.choice([-1, 1], len(first)),
            (draws[step % len(draws)], budgets[chance.integers(len(budgets))]),
        )
        slope = error(path[-1] + signs, *trial) - error(path[-1] - signs, *trial)
        variance = 0.95 * variance + 0.05 * slope**2
        path.append(path[-1] - signs * np.clip(slope / variance**0.5, -2.5, 2.5) * 0.3 * (1 - 0.8 * step / _STEPS))


if __name__ == "__main__":
    tune(sys.argv[1], int(sys.argv[2]), list(map(int, sys.argv[3:])) or [None])
