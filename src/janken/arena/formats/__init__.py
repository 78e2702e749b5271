"""Other people's Python bots: reading them, telling their format, and making them `Player`s.

Each format is a package. Its `detection` judges a file's `Outline` in janken's own process. Its
`adapter` runs in the bot's process, perhaps under another interpreter where janken is not
installed, so adapters import relatively and keep to the oldest syntax that they may meet.
"""

from janken.arena.formats.botfile import BotFile
from janken.arena.formats.detection import FILE_FORMATS
from janken.arena.formats.functions import FunctionPlayer, format_of_function
from janken.arena.formats.reading import bot_files_in, read_bot_file

__all__ = [
    "FILE_FORMATS",
    "BotFile",
    "FunctionPlayer",
    "bot_files_in",
    "format_of_function",
    "read_bot_file",
]
