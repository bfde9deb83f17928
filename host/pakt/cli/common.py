"""Options and habits that PAKT's own commands share."""

import json
import logging
import os
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from pakt.corpus.antifeatures import antifeatures_for, read_antifeatures
from pakt.corpus.folded import Corpus
from pakt.corpus.reading import Reading
from pakt.errors import InputError
from pakt.reference.settings import AnySettings, Criterion, Method, PlusSettings, Settings, settings_of
from pakt.report.spreadsheet import write_csv

if TYPE_CHECKING:
    from pakt.machine.pakt_job import Machine

log = logging.getLogger(__name__)


class Engine(StrEnum):
    REFERENCE = "reference"
    HERCULES = "hercules"


def _setting(name: str, description: str, metavar: str | None = None) -> Any:
    return Option(help=f"{description}  [default: {getattr(Settings, name)}]", metavar=metavar)


EngineOption = Annotated[Engine, Option(help="numpy on this computer, or PL/I on the emulated one.")]
MethodOption = Annotated[Method | None, _setting("method", "As in the paper, or PAKT+, which is more accurate.")]
CriterionOption = Annotated[Criterion | None, _setting("criterion", "Equation (6) or (7).")]
PairSize = Annotated[int | None, _setting("pair_size", "Keywords for each pair of topics.", "N")]
LexiconSize = Annotated[
    int | None, _setting("lexicon", f"The most words in the lexicon; for PAKT+, {PlusSettings.lexicon}.", "N")
]
EvictShare = Annotated[float | None, _setting("evict_share", "The share of a full lexicon to evict.", "SHARE")]
Antifeatures = Annotated[
    str | None,
    Option(metavar="en|ru|none|FILE", help="Words that are never keywords.  [default: en, or ru for Cyrillic texts]"),
]
KeepOrder = Annotated[bool, Option("--keep-order", help="Learn texts as they come, without mixing the topics.")]
Hercules = Annotated[Path | None, Option(metavar="PATH", help="The emulator's command; or set PAKT_HERCULES.")]
Deadline = Annotated[float | None, Option(metavar="SECONDS", help="The longest a job may run; or set PAKT_DEADLINE.")]
Keep = Annotated[Path | None, Option(metavar="DIR", help="Leave the job here, to be replayed by Hercules alone.")]
Profile = Annotated[bool, Option("--profile", help="Count the instructions, and estimate their time on an ES machine.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
AsCsv = Annotated[bool, Option("--csv", help="Print CSV.")]


def read_for_learning(paths: Sequence[Path], keep_order: bool, reading: Reading) -> list[Corpus]:
    corpora = [Corpus.read(path, reading=reading) for path in paths]
    if keep_order:
        return corpora
    log.info("Dealing each input's texts evenly across its topics (--keep-order leaves them as they come).")
    return [corpus.dealt() for corpus in corpora]


def chosen_settings(
    basis: AnySettings | Corpus, antifeatures: str | None, reading: Reading, method: str | None = None, **options: Any
) -> AnySettings:
    """The options that were given, over a model's settings or over the defaults for a corpus."""
    if antifeatures is not None:
        options["antifeatures"] = read_antifeatures(antifeatures, reading.encoding)
    elif isinstance(basis, Corpus):
        options["antifeatures"] = antifeatures_for(basis)
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(basis, Corpus):
        return settings_of(method or Method.PAPER, **given)
    if method not in (None, basis.method):
        raise InputError(f"the model's method is {basis.method}; for another, train a new one")
    return settings_of(basis.method, **vars(basis) | given)


def chosen_machine(
    engine: Engine, hercules: Path | None, deadline: float | None, keep: Path | None
) -> "Machine | None":
    if engine == Engine.REFERENCE:
        if keep:
            raise InputError("--keep needs --engine hercules")
        return None
    from pakt.machine.pakt_job import Machine

    return Machine(hercules=hercules, deadline=deadline, keep=keep)


def check_destination(path: Path, force: bool, advice: str = "choose another name") -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file")
    if path.exists() and not force:
        raise InputError(f"{path} already exists: {advice}, or overwrite it with --force")
    if not os.access(path.resolve().parent, os.W_OK):
        raise InputError(f"{path}: its folder does not exist, or cannot be written to")


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_csv(rows: Iterable[Sequence[object]]) -> None:
    write_csv(rows, sys.stdout)


def check_one_format(as_json: bool, as_csv: bool, explain: bool = False) -> None:
    if as_csv and (as_json or explain):
        raise InputError(f"give either --csv or {'--json' if as_json else '--explain'}")


def print_lines(lines: Iterable[str]) -> None:
    print("\n".join(lines))
