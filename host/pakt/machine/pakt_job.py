"""PAKT's own programs, run as one job on the emulated machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pakt.corpus.folded import Corpus
from pakt.dkoi.code import decode
from pakt.errors import InputError
from pakt.machine.build import build_program
from pakt.machine.job import run_job
from pakt.machine.pakt_cards import MOST_TOPICS, Punched
from pakt.machine.pakt_deck import job_deck
from pakt.machine.results import JobResult
from pakt.machine.settings import STORAGE, Settings
from pakt.reference.dictionary import Verdicts
from pakt.reference.learning import topics_after
from pakt.reference.model import Model
from pakt.resources import PLI
from pakt.toolchain.objects import LoadModule

if TYPE_CHECKING:
    from pakt.toolchain.pli import Options

# The bounds of the arrays in pli/.
_MOST_WORDS = 3640
_MOST_ANTIFEATURES = 400
_LARGEST_PAIR_SIZE = 400
_COMPLAINT = "*** "


class StepSummary(NamedTuple):
    name: str
    words: int
    storage: int


class Outcome(NamedTuple):
    model: Model
    verdicts: Verdicts
    steps: list[StepSummary]
    listing: str
    hercules_version: str


def programs(settings: Settings, folder: Path = PLI, options: "Options | None" = None) -> dict[str, LoadModule]:
    names = "learn", "select", "classify"
    return {name.upper(): build_program([folder / f"{name}.pli"], options, settings) for name in names}


@dataclass(frozen=True, kw_only=True)
class Machine:
    """The Hercules engine. `hercules` and `deadline` default to PAKT_HERCULES and PAKT_DEADLINE."""

    hercules: Path | None = None
    deadline: float | None = None
    keep: Path | None = None
    pli: Path = PLI
    # For the compiler. Code with checks, or not optimised, needs more storage than 160K.
    options: "Options | None" = None
    storage: int = STORAGE

    def run(self, model: Model, corpora: Sequence[Corpus] = (), exam: Corpus | None = None) -> Outcome:
        """Retrains `model` on each corpus, then classifies the exam."""
        topics = topics_after(model.topics, corpora)
        _check_limits(model, topics, learning=bool(corpora))
        settings = Settings.given(hercules=self.hercules, deadline=self.deadline, storage=self.storage)
        modules = programs(settings, Path(self.pli), self.options)
        result = run_job(job_deck(model, topics, corpora, exam), modules, settings, self.keep and Path(self.keep))
        _check_steps(result)
        try:
            return _outcome(result, model, topics, bool(corpora), len(exam.entries) if exam else 0)
        except (ValueError, IndexError) as error:
            raise result.failure(f"the job did not punch the cards that PAKT expects: {error}.") from None


def _check_limits(model: Model, topics: Sequence[str], *, learning: bool) -> None:
    advice = "the reference engine of train, retrain and classify has no such limit"
    if len(topics) > MOST_TOPICS:
        raise InputError(
            f"the machine takes at most {MOST_TOPICS} topics, and there are {len(topics)} "
            f"(the ninth is {topics[MOST_TOPICS]!r}); {advice}"
        )
    sizes = [
        (model.settings.lexicon, _MOST_WORDS, "words in its lexicon"),
        (len(model.settings.antifeatures), _MOST_ANTIFEATURES, "antifeatures"),
        (model.settings.pair_size, _LARGEST_PAIR_SIZE, "keywords a pair"),
    ]
    for size, most, what in sizes if learning else []:
        if size > most:
            raise InputError(f"the machine takes at most {most} {what}, not {size}; {advice}")


def _check_steps(result: JobResult) -> None:
    result.check()
    for step in result.steps:
        if step.return_code:
            lines = (decode(record[1:]) for record in result.sysout(step.name, "LISTING")[-1:])
            reasons = [line.removeprefix(_COMPLAINT) for line in lines if line.startswith(_COMPLAINT)] + step.messages
            raise result.failure(" ".join([f"step {step.name} ended with code {step.return_code}.", *reasons]))


def _outcome(result: JobResult, model: Model, topics: tuple[str, ...], learnt: bool, exam_size: int) -> Outcome:
    punched = Punched(result.punched)
    if learnt:
        model = Model(model.settings, punched.lexicon(topics, model.lexicon.evictions), punched.dictionary(len(topics)))
    verdicts = punched.verdicts(len(topics))
    if (len(model.lexicon.topic_words), len(verdicts.winners)) != (len(topics), exam_size):
        raise ValueError("there must be one for each topic, and one for each text of the exam")
    if not all(-1 <= winner < len(topics) for winner in verdicts.winners.tolist()):
        raise ValueError("a verdict names no topic")
    readers = [step.name for step in result.steps if step.program != "SELECT"]
    words = dict(zip(readers, punched.words_read().tolist(), strict=True))
    steps = [StepSummary(step.name, words.get(step.name, 0), step.storage) for step in result.steps]
    return Outcome(model, verdicts, steps, result.listing, result.hercules_version)
