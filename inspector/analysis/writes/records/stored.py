"""A Store record as the matcher sees it: when it was last put, and the words that it holds."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from inspector.analysis.writes.records.fingerprints import (
    OPENING_WORDS,
    START_WORDS,
    TELLING_LETTERS,
    TextPrint,
    hash_text,
    hash_words,
    leaves,
    looks_generated,
    phrases,
    words_of,
)
from inspector.model.address import StoreAddress
from inspector.model.store import Item
from inspector.model.users import names_in

Spot = tuple[int, int]
"""A word of a record: the number of its field, and its own number there."""
Kind = tuple[int, frozenset[str]]
"""Records that the same code may have made: their namespaces are as deep, and they have the same fields."""

_TICK = 0.001  # JavaScript and MongoDB round to milliseconds
_MOST_FIELDS = 400
_MOST_SCANNED = 300


def is_record(item: Item) -> bool:
    """Any item but the files of `StoreBackend`, which are traced by their paths."""
    return item.problem is None and not (item.file and (item.key.startswith("/") or "modified_at" in item.value))


class Record:
    """It was last put between `start` and `end`, in seconds. Unless that is `exact`, many steps may fit in between."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self.address = StoreAddress(item.namespace, item.key)
        self.key = hash_text(item.key)
        self.start, self.end, self.exact = _when(item)
        self._texts = [text for _, text in islice(leaves(item.value), _MOST_FIELDS)]
        self.fields = [words_of(text) for text in self._texts]

    @cached_property
    def generated_key(self) -> bool:
        return looks_generated(self.item.key)

    @cached_property
    def kind(self) -> Kind:
        value = self.item.value if isinstance(self.item.value, dict) else {}
        inner = (f"{name}.{it}" for name, fields in value.items() if isinstance(fields, dict) for it in fields)
        return len(self.item.namespace), frozenset([*value, *inner])

    @cached_property
    def telling(self) -> list[int]:
        """The hash of each field that is too long to be anywhere by chance."""
        return [hash_words(words) for words in self.fields if sum(map(len, words)) >= TELLING_LETTERS]

    @cached_property
    def labels(self) -> frozenset[int]:
        return frozenset(map(hash_text, names_in(self.item.namespace)))

    @cached_property
    def field_names(self) -> frozenset[int]:
        paths = islice(leaves(self.item.value), _MOST_FIELDS)
        return frozenset(hash_text(name) for path, _ in paths for name in path if isinstance(name, str))

    @cached_property
    def phrases(self) -> frozenset[int]:
        return frozenset(phrase for text in self._texts for phrase in phrases(text))

    @cached_property
    def letters(self) -> int:
        return sum(len(word) for words in self.fields for word in words)

    @cached_property
    def openings(self) -> dict[int, list[Spot]]:
        """Where each run of a few words begins. Of a long text, only the two ends are looked at."""
        found: dict[int, list[Spot]] = defaultdict(list)
        for number, words in enumerate(self.fields):
            count = len(words)
            for at in {*range(min(count, _MOST_SCANNED)), *range(max(0, count - _MOST_SCANNED), count)}:
                for size in range(1, min(OPENING_WORDS, count - at) + 1):
                    found[hash_words(words[at : at + size])].append((number, at))
        return found

    def listed_texts(self) -> set[int]:
        """The hash of each text inside a list, if it is too long to be there by chance."""
        found = islice(leaves(self.item.value), _MOST_FIELDS)
        listed = (words_of(text) for path, text in found if any(isinstance(it, int) for it in path))
        return {hash_words(words) for words in listed if sum(map(len, words)) >= TELLING_LETTERS}

    def is_like(self, other: "Record") -> bool:
        """Of one kind, or with one key in namespaces as deep: two users' profiles may have different fields."""
        return self.kind == other.kind or (self.key, self.kind[0]) == (other.key, other.kind[0])

    def forget_words(self) -> None:
        """Free the largest of what was worked out, once the record has been looked up."""
        self.__dict__.pop("openings", None)

    def holding(self, text: TextPrint, *, any_part: bool = False) -> frozenset[Spot]:
        """The words that are this text, or its start. Unless `any_part`, a word or two must be most of their field."""
        spots: set[Spot] = set()
        for number, at in self.openings.get(text.opening, ()):
            words = self.fields[number]
            size = text.words
            if hash_words(words[at : at + size]) != text.whole:
                size = len(words) - at if _is_start(words[at:], text) else 0
            elif size < OPENING_WORDS and not any_part and 2 * text.letters < sum(map(len, words)):
                size = 0
            spots.update((number, it) for it in range(at, at + size))
        return frozenset(spots)

    def letters_at(self, spots: frozenset[Spot]) -> int:
        return sum(len(self.fields[number][at]) for number, at in spots)

    def possible_thread_ids(self) -> Iterator[str]:
        """The key and its parts, the labels, and the values."""
        key = self.item.key
        cuts = [at for at, letter in enumerate(key[:200]) if letter in ":/_-.#|"]
        yield from (key, *self.item.namespace, *(key[:at] for at in cuts), *(key[at + 1 :] for at in cuts))
        yield from self._texts


def _is_start(words: list[str], text: TextPrint) -> bool:
    """Whether the words are the text cut short, perhaps within its last word."""
    sizes = [size for size in START_WORDS if size < len(words)]
    return bool(sizes) and len(words) <= text.words and hash_words(words[: sizes[-1]]) == text.starts[len(sizes) - 1]


def _when(item: Item) -> tuple[float, float, bool]:
    if item.updated_at is None:
        return 0.0, 0.0, False
    at = item.updated_at.timestamp()
    if item.updated_at.microsecond:
        return at - _TICK, at + _TICK, True
    # SQLite dates an item to the second. But its expiry is to the microsecond, until a read renews it.
    if item.expires_at and item.expires_at.microsecond and item.ttl_minutes:
        put = item.expires_at.timestamp() - 60 * item.ttl_minutes
        if at - 1 < put < at + 1:
            return put - _TICK / 100, put + _TICK / 100, True
    return at - 10 * _TICK, at + 1, False
