"""One slice of a long list."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T_co = TypeVar("T_co", covariant=True)

PAGE_SIZE = 500


@dataclass(frozen=True)
class Page(Generic[T_co]):
    rows: tuple[T_co, ...]
    total: int
    offset: int = 0

    @property
    def remaining(self) -> int:
        return max(0, self.total - self.offset - len(self.rows))
