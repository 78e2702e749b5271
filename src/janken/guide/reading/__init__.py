"""Bytes in, counts of lines out. Nothing here knows what a line means."""

from janken.guide.reading.batch import Batch
from janken.guide.reading.blocks import LONGEST_LINE
from janken.guide.reading.sources import Progress, Source, batches

__all__ = ["LONGEST_LINE", "Batch", "Progress", "Source", "batches"]
