"""Python 2's dict, and its kin in `collections`: they give lists, in the order of a hash table."""

import collections
import collections.abc
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, Self

from .hashing import Table


class Dict(dict[Any, Any]):
    """Reading and adding keys run at the speed of the dict beneath.

    That keeps the order in which keys came, so the table catches up only when it is needed.
    """

    _table: Table | None = None

    def __init__(self, /, *source: Any, **named: Any) -> None:
        if source or named:
            Dict.update(self, *source, **named)

    def _caught_up(self) -> Table:
        table = self._table = self._table or Table()
        if new := dict.__len__(self) - table.used:
            for key in reversed(list(islice(dict.__reversed__(self), new))):
                table.add(key)
        return table

    def __iter__(self) -> Iterator[Any]:
        return iter(self._caught_up().keys())

    def keys(self) -> Any:
        return self._caught_up().keys().copy()

    def values(self) -> Any:
        return list(map(super().__getitem__, self._caught_up().keys()))

    def items(self) -> Any:
        keys = self._caught_up().keys()
        return list(zip(keys, map(super().__getitem__, keys), strict=True))

    def viewkeys(self) -> Any:
        return collections.abc.KeysView(self)

    def viewvalues(self) -> Any:
        return collections.abc.ValuesView(self)

    def viewitems(self) -> Any:
        return collections.abc.ItemsView(self)

    def update(self, source: Any = (), /, **named: Any) -> None:
        if isinstance(source, Dict):
            new = [key for key in Dict.keys(source) if not dict.__contains__(self, key)]
            self._caught_up().merge(new, len(source))
            source = dict.items(source)
        dict.update(self, source)
        if named:  # which were gathered into a dict from the last to the first
            Dict.update(self, literal(dict(reversed(named.items()))))

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None, /) -> Any:
        result: Any = super().fromkeys(keys, value)
        if cls is Dict and (type(keys) is Dict or isinstance(keys, set)):
            result._table = Table(len(keys) // 2 * 3)
            result._table.merge(keys, 0)
        return result

    def copy(self) -> Any:
        return Dict(self)

    __copy__: Any = copy

    def __init_subclass__(cls) -> None:
        cls.__copy__ = vars(cls).get("__copy__")  # or a copy would lose its class

    def __delitem__(self, key: Any) -> None:
        Dict.pop(self, key)

    def pop(self, key: Any, /, *default: Any) -> Any:
        if dict.__contains__(self, key):
            self._caught_up().remove(key)
        return dict.pop(self, key, *default)

    def popitem(self) -> tuple[Any, Any]:
        if not self:
            return dict.popitem(self)
        key = self._caught_up().pop()
        return key, dict.pop(self, key)

    def clear(self) -> None:
        dict.clear(self)
        self._table = None

    def __repr__(self) -> str:
        return repr(dict(Dict.items(self)))

    def __getstate__(self) -> object:
        """A copy builds its own table."""
        return {name: value for name, value in vars(self).items() if name != "_table"}


class DefaultDict(Dict, collections.defaultdict[Any, Any]):
    def __init__(self, factory: Callable[[], Any] | None = None, /, *source: Any, **named: Any):
        self.default_factory = factory
        Dict.__init__(self, *source, **named)

    def copy(self) -> Self:
        return type(self)(self.default_factory, self)

    __copy__ = copy


class Counter(collections.Counter[Any], Dict):
    pass


class OrderedDict(collections.OrderedDict[Any, Any]):
    def keys(self) -> Any:
        return list(self)

    def values(self) -> Any:
        return [self[key] for key in self]

    def items(self) -> Any:
        return [(key, self[key]) for key in self]


def literal(made: dict[Any, Any]) -> Dict:
    """For `{...}` in the bot's source."""
    result = dict.__new__(Dict)
    dict.update(result, made)
    return result


def roomy_literal(made: dict[Any, Any], room: int) -> Dict:
    result = literal(made)
    result._table = Table(room)
    return result


def _giving_a_counter(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def operate(one: Any, other: Any) -> Any:
        result = operation(one, other)
        return result if result is NotImplemented else Counter(result)

    return operate


for _name in ("add", "sub", "or", "and"):
    for _method in (f"__{_name}__", f"__i{_name}__"):  # `+=` made a new one too
        setattr(Counter, _method, _giving_a_counter(getattr(collections.Counter, f"__{_name}__")))
Dict.__name__, DefaultDict.__name__ = "dict", "defaultdict"  # as errors name them
