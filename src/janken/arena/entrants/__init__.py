"""A class for each kind of player, which knows its seat and its fingerprint.

`naming` turns what the user wrote into entrants, and a `Table` is where they sit for one match.
"""

from janken.arena.entrants.entrant import Entrant, Fingerprint, numbered
from janken.arena.entrants.naming import (
    Found,
    Spec,
    built_in,
    entrants_for,
    find,
    named,
    refuse_bad,
    single,
)
from janken.arena.entrants.table import Table

__all__ = [
    "Entrant",
    "Fingerprint",
    "Found",
    "Spec",
    "Table",
    "built_in",
    "entrants_for",
    "find",
    "named",
    "numbered",
    "refuse_bad",
    "single",
]
