"""The labels round a table: names of shapes, headings of totals, and which way round it is."""

import re

from janken.errors import RulesError
from janken.rules.formats.words import sense_of
from janken.rules.spelling import TOTALS, fold, is_symbol
from janken.text import quote

ROWS, COLUMNS = 1, -1

_REMARK = re.compile(
    rf"\b(?:{TOTALS}|overall|net|scores?|points|pts|rank|ranking|tier|rating|rate|wins|losses"
    r"|matchups|matches|games"
    r"|draws|ties|count|median|strength|balance|notes?|remarks?|comments?|description)\b|^[#%Σσ∑]$"
)


def is_remark(label: str) -> bool:
    """Whether a row with no column, or a column with no row, is meant to have none."""
    return bool(_REMARK.search(fold(label).replace("_", " ")))


def bare(label: str) -> str:
    """A label folded, and without what may stand round a name: "vs. 🔥 Fire" is "fire"."""
    folded = fold(label)
    plain = "".join(c for c in folded if not is_symbol(c))
    return " ".join(re.sub(r"^\s*(vs\.?|versus|against)[ _]", "", plain).split()) or folded


def abbreviates(short: str, name: str) -> bool:
    """Whether a label is a name with letters left out, as "Fght" is, or the name's own emoji."""
    short, letters = bare(short).rstrip("."), iter(fold(name))
    starts_alike = short[:1] == bare(name)[:1] or not short[:1].isalnum()
    return bool(short) and starts_alike and all(letter in letters for letter in short)


WINS = re.compile(r" wins?\W*$")  # after a winner's name

_THEIRS = (
    r"defen[dcs]\w*|def|opponents?|opp|enemy|enemies|foe|targets?|them|computer|cpu|pc|bot|ai"
    r"|los(?:er|ers|ing)|(?:player|p) ?(?:2|b|two)|verteidig\w*|défens\w*|防御|ぼうぎょ|相手"
)
_OURS = (
    r"attack\w*|atk|att|offen[cs]\w*|your?|me|my|user|human|winn(?:er|ers|ing)"
    r"|(?:player|p) ?(?:1|a|one)|player|angr[ei]\w*|attaq\w*|ata[cq]\w*|攻撃|こうげき|自分"
)
_SIDE = re.compile(rf"(?<![a-z])(?:({_THEIRS})|{_OURS})(?![a-z])")
_FILLER = re.compile(
    r"\b(?:s|types?|elements?|moves?|choices?|characters?|pok[eé]mon|side|id|name)\b|側"
)
_AXIS = re.compile(
    r"([↓⬇▼↴⇩]|\brows?\b|\bleft\b|\bdown\b|\bv\b)|[→➡▶►⇨>]|\bcol(?:umn)?s?\b|\btop\b|\bacross\b"
)
_ACTS = r"(?:beats?|wins?|winn\w+|defeats?|attack\w*|against|vs|versus)\b"
_SUFFERS = r"(?:loses|losers?|beaten|defend\w*)\b"
# "L = column wins" says nothing against the usual way round.
_KEY_TO_A_LOSS = re.compile(r"(?<!\w)(?:l|lose|loss|-\d|0|negative\b[\w ]*)\W*(?:=|:|means?|if)")
_OF_LOSSES = re.compile(
    r"\bdamage (?:taken|received)\b|\b(?:loss|losing) (?:rate|chance)"
    r"|^\W*[x✓✔] ?(?:=|:|means) (?:is )?(?:loses|weak|beaten)\b"  # a key to the one mark
)
_LONGEST_NOTE = 500


def side_of(label: str) -> int:
    """1 if a label is just a word for the side whose results a table gives, -1 for the other."""
    match = _SIDE.fullmatch(
        " ".join(re.findall(r"[^\W_]+", _FILLER.sub("", fold(label).replace("_", " "))))
    )
    return 0 if not match else -1 if match[1] else 1


def is_of_the_other_side(label: str) -> bool:
    """Whether a heading speaks of the opponent's results anywhere in it: "defense_multipliers"."""
    words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label))
    first = _SIDE.search(words)
    return bool(
        (first and first[1]) or re.search(r"weak|taken|receiv|resist|\bfrom\b|\blos", words)
    )


def turned_by(corner: str, above: list[str], beside: list[str], notes: list[str], line: int) -> str:
    """The label that gives the results to the columns, or "" if they are the rows'.

    The corner, a label over the columns or beside the rows, and a title may each say. If they
    disagree, or only hint at the columns, that is a fault.
    """
    in_corner = _in_corner(fold(corner))
    said = {
        **{-side_of(label): label for label in above},
        **{side_of(label): label for label in beside},
        **{_in_words(note): note for note in notes},
        in_corner or 0: corner,
    }
    said.pop(0, None)
    hints = [corner] if in_corner is None else [n for n in notes if _OF_LOSSES.search(fold(n))]
    if len(said) == 2 or (hints and not said):
        labels = " and ".join(map(quote, said.values())) or quote(hints[0])
        raise RulesError(
            f"{labels} may mean that the cells are the columns' results, not the rows'. Write "
            "'attacker \\ defender' in the corner (in JSON or TOML, as the table's key) if they "
            "are the rows', or 'defender \\ attacker'",
            None,
            line or None,
        )
    return said.get(COLUMNS, "")


def _in_corner(corner: str) -> int | None:
    """Whose results the corner gives: 0 if it does not say, and None if it only hints."""
    sides = [-1 if match[1] else 1 for match in _SIDE.finditer(corner)]
    arrows = [ROWS if match[1] else COLUMNS for match in _AXIS.finditer(corner)]
    # 1. With no word for a side, a sentence or a verb: "column beats row", "is beaten by".
    if not sides and (said := _in_words(corner)):
        return said
    if not sides and sense_of(" ".join(re.findall(r"\w+", corner))) == -1:
        return COLUMNS
    # 2. A word for losses only hints: "damage taken", "weaknesses".
    if _OF_LOSSES.search(corner) or re.fullmatch(r"weakness(es)?|losses", corner):
        return None
    if not sides:
        return 0
    # 3. An arrow for each side: "defence → attack ↓", "opponent →".
    if len(arrows) == len(sides) == len(set(arrows)):
        return sides[0] * arrows[0]
    # 4. A backslash, which has the rows on its left: "defender \ attacker".
    if "\\" in corner:
        return sides[0] if _SIDE.search(corner.partition("\\")[0]) else -sides[0]
    # 5. A closing arrow, which is the last side's: "computer / you >".
    ends_in_an_arrow = arrows == [COLUMNS] and not corner[-1].isalnum()
    if len(sides) == 2 and ends_in_an_arrow:
        return -sides[1]
    # 6. The first word is the rows': "attacking", "vs opponent". "Defending" only hints.
    if sides == [-1] and re.match(r"(vs|versus|against)\b", corner):
        return ROWS
    return 0 if sides[0] == 1 else None


def _in_words(note: str) -> int:
    """What a title or a note says: "column beats row", or "the rows are defenders"."""
    note = fold(note[:_LONGEST_NOTE])
    if _KEY_TO_A_LOSS.search(note):
        return 0

    def says(axis: str, role: str) -> bool:
        first = rf"\b{axis}s?(?:'s)?[ :=(]+(?:(?!rows?\b|col)\w+ ){{0,2}}{role}"
        last = rf"\b{role}(?: types?)?(?: (?:is|are|in|on|along|across|down|the))+[ :=(]+{axis}s?\b"
        return bool(re.search(rf"{first}|{last}", note))

    rows, columns = "(?:row|left)", "(?:column|top)"
    for_rows = says(rows, _ACTS) or says(columns, _SUFFERS)
    return for_rows - (says(columns, _ACTS) or says(rows, _SUFFERS))
