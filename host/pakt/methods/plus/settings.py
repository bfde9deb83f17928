"""What can be chosen about PAKT+."""

from dataclasses import dataclass
from typing import ClassVar

from pakt.errors import InputError
from pakt.methods.settings import MethodSettings, option

SMALLEST_TABLE, _LARGEST_TABLE = 7, 4_000_000


@dataclass(frozen=True)
class PlusSettings(MethodSettings):
    """The settings of PAKT+. It has one setting for all corpora, so only its room can be chosen.

    Parameters
    ----------
    lexicon
        The cells in its table, four bytes each. A word takes one for each topic in which it is counted. The default
        fits in 160K with 77 topics.
    antifeatures
        Function words, from `read_antifeatures`. They count in a text of up to 28 words, and not in a longer one.
    """

    method: ClassVar[str] = "plus"
    lexicon: int = option(28744, "N", "The most words in the lexicon.")
    antifeatures: tuple[bytes, ...] = ()

    def __post_init__(self) -> None:
        self._require_whole("lexicon", "lexicon's size")
        if not SMALLEST_TABLE <= self.lexicon <= _LARGEST_TABLE:
            sizes = f"from {SMALLEST_TABLE} to {_LARGEST_TABLE} cells"
            raise InputError(f"the lexicon of PAKT+ has {sizes}, not {self.lexicon}")
