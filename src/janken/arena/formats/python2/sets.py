"""Python 2's set, which gives its members in the order of its hash table."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .dicts import Dict
from .hashing import Table


class Set(set[Any]):
    def __new__(cls, *_: Any, **__: Any) -> "Set":
        self = super().__new__(cls)
        self._table = Table()
        return self

    _table: Table

    def __init__(self, members: Iterable[Any] = (), /) -> None:
        self.update(members)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._table.keys())

    def __repr__(self) -> str:
        return f"set({list(self)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (list(self),)

    def add(self, member: Any) -> None:
        if member not in self:
            set.add(self, member)
            self._table.add(member)

    def discard(self, member: Any) -> None:
        if member in self:
            self.remove(member)

    def remove(self, member: Any) -> None:
        set.remove(self, member)
        self._table.remove(member)

    def pop(self) -> Any:
        if not self:
            return set.pop(self)
        set.remove(self, member := self._table.pop())
        return member

    def clear(self) -> None:
        set.clear(self)
        self._table = Table()

    def update(self, *others: Iterable[Any]) -> None:
        for other in others:
            if isinstance(other, Set):
                self._table.merge([member for member in other if member not in self], len(other))
                set.update(self, other)
                continue
            if type(other) is Dict:
                self._table.make_room(len(other))
            for member in other:
                Set.add(self, member)

    def difference_update(self, *others: Iterable[Any]) -> None:
        for other in others:
            for member in other:
                self.discard(member)
            self._table.tidy()

    def intersection_update(self, *others: Iterable[Any]) -> None:
        common = self.intersection(*others)
        set.intersection_update(self, common)
        self._table = common._table

    def symmetric_difference_update(self, other: Iterable[Any]) -> None:
        for member in other if isinstance(other, Set) or type(other) is Dict else Set(other):
            (self.remove if member in self else self.add)(member)

    def copy(self) -> "Set":
        return Set(self)

    def union(self, *others: Iterable[Any]) -> "Set":
        result = Set(self)
        result.update(*(other for other in others if other is not self))
        return result

    def intersection(self, *others: Iterable[Any]) -> "Set":
        result = self
        for other in others:
            is_larger = isinstance(other, Set) and len(other) > len(result)
            looped, kept = (result, other) if is_larger else (other, result)
            result = Set(self) if other is result else Set(m for m in looped if m in kept)
        return result if others else Set(self)

    def difference(self, *others: Iterable[Any]) -> "Set":
        if others and (isinstance(others[0], set | frozenset) or type(others[0]) is Dict):
            result, others = Set(m for m in self if m not in others[0]), others[1:]
        else:
            result = Set(self)
        result.difference_update(*others)
        return result

    def symmetric_difference(self, other: Iterable[Any]) -> "Set":
        result = Set(other)
        result.symmetric_difference_update(self)
        return result


def _operator(method: Callable[[Set, Any], Set | None]) -> Callable[[Set, Any], Any]:
    def operate(one: Set, other: Any) -> Any:
        if not isinstance(other, set | frozenset):
            return NotImplemented
        result = method(one, other)
        return one if result is None else result

    return operate


for _name, _pure, _in_place in (
    ("or", Set.union, Set.update),
    ("and", Set.intersection, Set.intersection_update),
    ("sub", Set.difference, Set.difference_update),
    ("xor", Set.symmetric_difference, Set.symmetric_difference_update),
):
    setattr(Set, f"__{_name}__", _operator(_pure))
    setattr(Set, f"__i{_name}__", _operator(_in_place))
Set.__name__ = "set"  # as errors name it
