"""PAKT+ and the laboratory. The test files were not used to choose any setting."""

import time
import tomllib
from collections import Counter
from statistics import fmean

from pakt.study.catalogue import CEILINGS, LEARNERS, PEERS

from bench.common import ROOT, Row, peer
from bench.lab import AT_HAND, Course, material_of


def plus_against_twice_the_bytes():
    """No learner was tuned on the test files. Each peer has its better form, with cells of one byte or of two."""
    materials = [material_of(f"{name}-test") for name in AT_HAND]
    courses = [Course(material, seed) for material in materials for seed in range(5)]
    two_bytes = tomllib.loads((ROOT / "bench" / "two-byte-peers.toml").read_text())
    for size in 4, 8, 16:
        ours = fmean(course.error("plus", size << 10) for course in courses)
        errors = {
            f"{name}, {width}-byte": fmean(course.error(name, size << 11, parameters) for course in courses)
            for name in PEERS
            for width, parameters in ((1, {}), (2, two_bytes[name]))
        }
        best, note = min(errors, key=errors.get), "; ".join(f"{name}: {error:.1f}" for name, error in errors.items())
        work, theirs = f"PAKT+ in {size}K, prequential error on the test files, %", errors[best]
        yield Row(work, f"{ours:.1f}", f"{theirs:.1f}, {best} in {2 * size}K", f"{theirs:.1f}", ours <= theirs, note)


def learners_against_river():
    course, naive_bayes = Course(material_of("r8-train"), 0), peer("river.naive_bayes")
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


MEASURES = [plus_against_twice_the_bytes, learners_against_river]
