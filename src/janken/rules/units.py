"""The former name of `Table`."""

from janken.rules.table import Kind
from janken.rules.table import Table as Units

PLAIN = Units((), "stakes", ())

__all__ = ["PLAIN", "Kind", "Units"]
