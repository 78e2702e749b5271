"""How a rule set appears in Python and TypeScript alike: as literals, lists and type names."""

import builtins
import json
import keyword
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from janken.machine import join_command
from janken.rules import Rules
from janken.rules.spelling import EMOJI_STYLE, SKIN_TONES, TEXT_STYLE, Spellings, unstyled
from janken.text import printable

# The Emoji_Modifier_Base property of Unicode 18, which `unicodedata` does not offer.
TAKES_A_SKIN_TONE = re.compile(
    "[\u261d\u26f9\u270a-\u270d\U0001f385\U0001f3c2-\U0001f3c4\U0001f3c7\U0001f3ca-\U0001f3cc"
    "\U0001f442\U0001f443\U0001f446-\U0001f450\U0001f466-\U0001f478\U0001f47c"
    "\U0001f481-\U0001f483\U0001f485-\U0001f487\U0001f48f\U0001f491\U0001f4aa"
    "\U0001f574\U0001f575\U0001f57a\U0001f590\U0001f595\U0001f596\U0001f645-\U0001f647"
    "\U0001f64b-\U0001f64f\U0001f6a3\U0001f6b4-\U0001f6b6\U0001f6c0\U0001f6cc\U0001f90c"
    "\U0001f90f\U0001f918-\U0001f91f\U0001f926\U0001f930-\U0001f939\U0001f93c-\U0001f93e"
    "\U0001f977\U0001f9b5\U0001f9b6\U0001f9b8\U0001f9b9\U0001f9bb\U0001f9cd-\U0001f9cf"
    "\U0001f9d1-\U0001f9dd\U0001fac3-\U0001fac5\U0001faf0-\U0001fafa]"
)
# Emoji that are not of the category "So", or that this Python's Unicode data may not know yet.
_OTHER_EMOJI = re.compile(
    "[\u203c\u2049\u2139\u2194\u25fb-\u25fe\u2934\u2935\u3030\u303d\U0001f000-\U0001faff]"
)

_WIDTH = 88  # without the indent


def literal(text: str) -> str:
    """A string literal that means the same in Python and TypeScript."""
    source = json.dumps(text, ensure_ascii=False)
    return source.replace(EMOJI_STYLE, "\\ufe0f").replace(TEXT_STYLE, "\\ufe0e")


def command(rules: Rules, name: str | None, *flags: str) -> str:
    """The command that writes a module, on one line. It names a rule file without its folder."""
    source = os.path.basename(rules.path) if rules.path else name or "RULES"
    is_taken_for_another = source.startswith("-") or (rules.path and source in Rules.built_in())
    words = ["janken", "types", f"./{source}" if is_taken_for_another else source, *flags]
    return printable(join_command(words))


class TypedSpellings:
    """What the types list: each shape's name and aliases, with each emoji in every style.

    `ignored` holds the characters that make no difference to a module's `parse`.
    """

    def __init__(self, rules: Rules) -> None:
        aliases = {shape: rules.aliases(shape) for shape in rules.shapes}
        known = Spellings(aliases)
        self.ignored = SKIN_TONES + EMOJI_STYLE + ("" if known.keeps_text_style else TEXT_STYLE)
        self.texts: dict[str, list[str]] = {}
        for shape in rules.shapes:
            styles = dict.fromkeys(s for text in (shape, *aliases[shape]) for s in styles_of(text))
            self.texts[shape] = [s for s in styles if known.find(s) == shape]


def styles_of(text: str) -> list[str]:
    """A spelling, and if it is an emoji, the same in each style and skin tone."""
    bare = unstyled(text)
    if not bare:
        return [text]
    first, rest = bare[0], bare[1:]
    is_emoji = unicodedata.category(first) == "So" or _OTHER_EMOJI.match(first)
    if not is_emoji and EMOJI_STYLE not in text and TEXT_STYLE not in text:
        return [text]
    if rest and not rest.startswith("\u200d"):  # which would join them into one emoji
        return [text, bare]
    marks = ["", EMOJI_STYLE, TEXT_STYLE]
    if TAKES_A_SKIN_TONE.match(first):
        for tone in SKIN_TONES:
            marks += [tone, EMOJI_STYLE + tone, tone + EMOJI_STYLE]
    return [text, *(first + mark + rest for mark in marks)]


def type_names(rules: Rules, reserved: Iterable[str]) -> dict[str, str]:
    """A distinct identifier for each shape: "video game" is VideoGame, and "7" is Shape7.

    Users import these, so `reserved` must never grow: a module's newer names give way instead.
    """
    taken = {*reserved, *keyword.kwlist, *dir(builtins)}
    names = {}
    for position, shape in enumerate(rules.shapes, start=1):
        name = camel_case(shape)
        if not name.isidentifier():
            name = f"Shape{name}" if name and f"Shape{name}".isidentifier() else f"Shape{position}"
        names[shape] = free_name(name, taken)
        taken.add(names[shape])
    return names


def camel_case(text: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text))
    return unicodedata.normalize("NFKC", "".join(w[0].upper() + w[1:] for w in words))


def free_name(name: str, taken: Container[str]) -> str:
    """The name, with as many underscores after it as keep it from those that are taken."""
    while name in taken:
        name += "_"
    return name


def filled(items: Iterable[str], indent: str) -> str:
    """Items with spaces between them, filled into indented lines."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH:
            lines.append("")
        lines[-1] += f"{item} "
    return "\n".join(indent + line.rstrip() for line in lines)


def bracketed(items: Iterable[str], step: str, depth: int = 0, brackets: str = "[]") -> str:
    """Items in brackets, on one line if they are few. `step` is one level of indent."""
    items = list(items)
    opening, closing = brackets[0], brackets[1]
    if len(line := ", ".join(items)) <= _WIDTH * 2 // 3:
        return opening + line + closing
    lines = filled((f"{item}," for item in items), step * (depth + 1))
    return f"{opening}\n{lines}\n{step * depth}{closing}"


def win_rows(rules: Rules, step: str, brackets: str) -> Iterator[str]:
    """Every win, in lines of a winner, a verb, the losers and the stake."""
    for winner in rules.shapes:
        losers = defaultdict(list)
        for loser in rules.shapes:
            if verb := rules.verb(winner, loser):
                losers[verb, rules.stake(loser, winner)].append(literal(loser))
        for (verb, stake), them in losers.items():
            row = f"{literal(winner)}, {literal(verb)}, {bracketed(them, step, depth=1)}, {stake!r}"
            yield f"{step}{brackets[0]}{row}{brackets[1]},\n"
