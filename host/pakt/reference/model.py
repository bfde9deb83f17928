"""A trained classifier, the same whichever engine made it."""

from dataclasses import dataclass, field
from typing import Self

from pakt.reference.dictionary import NO_VERDICT, Dictionary, select
from pakt.reference.lexicon import Lexicon
from pakt.reference.settings import Settings


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    lexicon: Lexicon = field(repr=False)
    dictionary: Dictionary = field(repr=False)

    @classmethod
    def of(cls, lexicon: Lexicon, settings: Settings) -> Self:
        return cls(settings, lexicon, select(lexicon, settings))

    @property
    def topics(self) -> tuple[str, ...]:
        return self.lexicon.topics

    def topic(self, winner: int) -> str | None:
        return None if winner == NO_VERDICT else self.topics[winner]
