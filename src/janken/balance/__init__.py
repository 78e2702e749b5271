"""The changes that make a game's mix what its designer wants."""

from janken.balance.api import Balancing, Report, balance
from janken.balance.cells import Change, units_of
from janken.balance.scales import scale_of

__all__ = ["Balancing", "Change", "Report", "balance", "scale_of", "units_of"]
