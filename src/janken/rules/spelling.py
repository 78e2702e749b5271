"""When two spellings count as the same."""

import unicodedata

EMOJI_STYLE = "\ufe0f"
SKIN_TONES = "🏻🏼🏽🏾🏿"

_WITHOUT_STYLE = dict.fromkeys(map(ord, SKIN_TONES + EMOJI_STYLE))


def unstyled(text: str) -> str:
    """The text without skin tones and U+FE0F."""
    return text.translate(_WITHOUT_STYLE)


def fold(text: str) -> str:
    """What is left of a spelling without case, outer space, normal form and emoji style."""
    caseless = unicodedata.normalize("NFKC", unstyled(text)).casefold()
    return unicodedata.normalize("NFKC", caseless).strip()
