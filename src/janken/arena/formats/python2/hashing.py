"""Where 64-bit Python 2.7 put each key of a dict or set, and so the order that it gave them in."""

import math
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any

_WORD = 2**64 - 1
_SMALLEST = 8
_REMOVED: Any = ()  # a slot that is free, but that still counts towards a full table
_addresses: dict[int, tuple[int, object]] = {}  # which keeps them, so that no id is used twice


def old_hash(key: Any) -> int:
    if isinstance(key, str):
        return _text_hash(key)
    if isinstance(key, int):
        size = abs(key) and (abs(key) - 1) % _WORD + 1
        return _signed(size if key > 0 else -size)
    if isinstance(key, tuple):
        return _tuple_hash(key)
    if isinstance(key, float) and key.is_integer():
        return old_hash(int(key))
    if isinstance(key, float) and math.isfinite(key):
        fraction, exponent = math.frexp(key)
        low, high = math.modf(fraction * 2**31)
        return _signed(int(high) + int(low * 2**31) + (exponent << 15))
    is_by_address = key is None or type(key).__hash__ is vars(object)["__hash__"]
    return address(key) if is_by_address else hash(key)


def address(thing: object) -> int:
    """In place of an object's address, which differs from run to run: a count of those before."""
    return _addresses.setdefault(id(thing), (len(_addresses), thing))[0]


def _signed(number: int) -> int:
    number = (number + 2**63 & _WORD) - 2**63
    return -2 if number == -1 else number


@lru_cache(maxsize=65_536)
def _text_hash(text: str) -> int:
    if not text:
        return 0
    number = ord(text[0]) << 7
    for character in text:
        number = (1_000_003 * number ^ ord(character)) & _WORD
    return _signed(number ^ len(text))


def _tuple_hash(items: tuple[Hashable, ...]) -> int:
    number, factor = 0x345678, 1_000_003
    for left, item in zip(range(len(items) - 1, -1, -1), items, strict=True):
        number = (number ^ old_hash(item)) * factor & _WORD
        factor += 82_520 + 2 * left
    return _signed(number + 97_531)


class Table:
    """The slots of a hash table. Its owner holds the keys too, and knows which are present."""

    def __init__(self, room: int = 0) -> None:
        self._slots: list[Any] = []  # each is None, `_REMOVED`, or a hash and a key
        self._keys: list[Any] | None = None
        self.used = self._filled = self._next_pop = 0
        self.resize(room)

    def keys(self) -> list[Any]:
        """In order. The list is never changed, so it is safe to loop over."""
        if self._keys is None:
            self._keys = [slot[1] for slot in self._slots if slot]
        return self._keys

    def add(self, key: object) -> None:
        self._place((old_hash(key), key))
        if self._filled * 3 >= len(self._slots) * 2:
            self._grow()

    def merge(self, new_keys: Iterable[object], offered: int) -> None:
        """Add keys from another table, which holds `offered` in all."""
        self.make_room(offered)
        for key in new_keys:
            self._place((old_hash(key), key))

    def make_room(self, more: int) -> None:
        if more and (self._filled + more) * 3 >= len(self._slots) * 2:
            self.resize((self.used + more) * 2)

    def remove(self, key: object) -> None:
        number = old_hash(key)
        for index in self._probes(number):
            if (slot := self._slots[index]) and (slot[1] is key or slot[1] == key):
                self._slots[index], self._keys = _REMOVED, None
                self.used -= 1
                if index == 0:
                    self._next_pop = number
                return
            if slot is None:  # its hash has changed since it was added
                raise KeyError(key)

    def pop(self) -> Any:
        """Remove and return the key that `popitem` or a set's `pop` gave. There must be one."""
        size = len(self._slots)
        start = self._next_pop if 0 < self._next_pop < size else 1
        index = 0 if self._slots[0] else start
        while not self._slots[index]:
            index = index % (size - 1) + 1
        key = self._slots[index][1]
        self.remove(key)
        self._next_pop = index + 1
        return key

    def tidy(self) -> None:
        """As after a set's `difference_update`."""
        if (self._filled - self.used) * 5 >= len(self._slots) - 1:
            self._grow()

    def resize(self, room: int) -> None:
        size = max(_SMALLEST, 1 << room.bit_length())
        if size == len(self._slots) == _SMALLEST and self._filled == self.used:
            return
        entries = [slot for slot in self._slots if slot]
        self._slots = [None] * size
        self.used = self._filled = self._next_pop = 0
        for entry in entries:
            self._place(entry)

    def _grow(self) -> None:
        self.resize(self.used * (2 if self.used > 50_000 else 4))

    def _place(self, entry: tuple[int, object]) -> None:
        index = entry[0] & len(self._slots) - 1
        if self._slots[index]:
            index = next(index for index in self._probes(entry[0]) if not self._slots[index])
        self._filled += self._slots[index] is None
        self._slots[index], self._keys = entry, None
        self.used += 1

    def _probes(self, number: int) -> Iterator[int]:
        mask, rest = len(self._slots) - 1, number & _WORD
        index = number & mask
        while True:
            yield index
            index = (5 * index + rest + 1) & mask
            rest >>= 5
