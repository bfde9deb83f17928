"""Build products, kept under the hash of all that went into them."""

import functools
import hashlib
import pickle
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from pakt.errors import JobError
from pakt.resources import EMULATOR

T = TypeVar("T")

# A reproduction runs hundreds of jobs with the same programs.
_unpickled = functools.lru_cache(maxsize=16)(pickle.loads)


def cached(cache: Path, inputs: Iterable[bytes], build: Callable[[], T]) -> T:
    """Processes that start together may each build; they write the same thing, and each write is atomic."""
    path = cache / "builds" / _digest([_system_digest().encode(), *inputs])
    try:
        product: T = _unpickled(path.read_bytes())
    except (OSError, EOFError, pickle.UnpicklingError):
        product = build()
        store(path, pickle.dumps(product))
    return product


def store(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(content)
        Path(file.name).replace(path)
    except OSError as error:
        raise JobError(f"cannot write to {path.parent}: {error.strerror}. Set PAKT_CACHE to another folder.") from None


def named_contents(paths: Iterable[Path]) -> list[bytes]:
    return [part for path in paths for part in (path.name.encode(errors="replace"), path.read_bytes())]


@functools.cache
def _system_digest() -> str:
    package = Path(__file__).parents[1]
    code = [path for folder in ("toolchain", "machine", "dkoi") for path in (package / folder).rglob("*.py")]
    return _digest(named_contents(sorted(path for path in (*code, *EMULATOR.rglob("*")) if path.is_file())))


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(len(part).to_bytes(8) + part for part in parts)).hexdigest()[:32]
