"""What can be chosen about the method. The defaults are the paper's."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from numbers import Integral, Real

from pakt.errors import InputError


class Criterion(StrEnum):
    GAMMA = "gamma"
    GAMMA_PRIME = "gamma-prime"


@dataclass(frozen=True)
class Settings:
    criterion: str = Criterion.GAMMA_PRIME.value
    pair_size: int = 50
    lexicon: int = 3640
    evict_share: float = 0.1
    # Folded to DKOI.
    antifeatures: tuple[bytes, ...] = ()

    def __post_init__(self) -> None:
        if self.criterion not in list(Criterion):
            raise InputError(f"the criterion must be gamma or gamma-prime, not {self.criterion!r}")
        for field, name in ("pair_size", "pair size"), ("lexicon", "lexicon's size"):
            size = getattr(self, field)
            if not isinstance(size, Integral) or size < 1:
                raise InputError(f"the {name} must be a whole number from 1 up, not {size!r}")
            object.__setattr__(self, field, int(size))
        if not isinstance(self.evict_share, Real) or not 0 < self.evict_share <= 1:
            raise InputError(f"the share to evict must be above 0 and at most 1, not {self.evict_share!r}")
        object.__setattr__(self, "evict_share", float(self.evict_share))

    @property
    def quota(self) -> int:
        """How many words an eviction drops (rule 10). The share is taken as written: 0.29 of 100 is 29."""
        return max(1, int(Decimal(str(self.evict_share)) * self.lexicon))
