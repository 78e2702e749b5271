"""The labels round a table: names of shapes, headings, and which way round it is."""

import re
from functools import lru_cache

from janken.rules.questions import ROWS_DO
from janken.rules.schema import Faults
from janken.rules.spelling import TOTALS, fold, is_symbol
from janken.text import quote

WINS = re.compile(r" wins?\W*$")  # after a winner's name

_ROWS, _COLUMNS = 1, -1
_REMARK = re.compile(
    rf"\b(?:{TOTALS}|overall|net|scores?|points|pts|rank|ranking|tier|rating|rate|wins|losses"
    r"|matchups|matches|games|draws|ties|count|median|strength|balance|notes?|remarks?|comments?"
    r"|description)\b|^(?:[#%Σσ∑]|name|id)$"
)
_HEADINGS = {
    "winner": r"winners?|victor|winning (?:move|shape|hand|choice|gesture|item)",
    "loser": r"losers?|loosers?|losing (?:move|shape|hand|choice|gesture|item)",
    "verb": r"verbs?|action|how|method",
    "stake": r"stakes?|by|points?|payoff|weight|score|value|worth|damage|margin|amount",
    "beats": r"beats?|defeats?|counters|victor(?:y|ies)|strengths|"
    r"(?:wins?|strong|good|(?:super )?effective) (?:against|over|vs|to)",
    "loses": r"(?:loses?|weak|vulnerable) (?:to|against|vs)|(?:beaten|defeated|countered) by"
    r"|weakness(?:es)?|loses?",
    "rate": r"(?:\w+ )?(?:win(?:ning)? ?(?:rate|ratio|pct|percent(?:age)?|prob\w*|chance|%)|wr)"
    r"(?: %)?",
    "wins": r"(?:\w+ )?(?:wins|won)(?: [ab])?|win(?: count)?|w",
    "losses": r"(?:\w+ )?(?:losses|lost)|loss(?: count)?|l",
    "ties": r"draws|ties|drawn|tied|(?:draws?|ties?|even|neutral) (?:with|against|vs|to)",
    "games": r"(?:total |n |num )?(?:games|matches)(?: played)?|total|played",
    "multiplier": r"(?:\w+ )?multiplier",
    "result": r"(?:\w+ )?(?:factor|modifier|effectiveness|efficacy|result|outcome|advantage)",
}
_THEIRS = (
    r"defen[dcs]\w*|def|opponents?|opp|enemy|enemies|foe|targets?|them|computer|cpu|pc|bot|ai"
    r"|los(?:er|ers|ing)|(?:player|p) ?(?:2|b|two)|verteidig\w*|défens\w*|防御|ぼうぎょ|相手"
)
_OURS = (
    r"attack\w*|atk|att|offen[cs]\w*|your?|me|my|user|human|winn(?:er|ers|ing)"
    r"|(?:player|p) ?(?:1|a|one)|player|angr[ei]\w*|attaq\w*|ata[cq]\w*|攻撃|こうげき|自分"
)
_SIDE = re.compile(rf"(?<![a-z])(?:({_THEIRS})|{_OURS})(?![a-z])")
_FILLER = r"\b(?:s|types?|elements?|moves?|choices?|characters?|pok[eé]mon|side|id|name)\b|側"
_AXIS = re.compile(
    r"([↓⬇▼↴⇩]|\brows?\b|\bleft\b|\bdown\b|\bv\b)|[→➡▶►⇨>]|\bcol(?:umn)?s?\b|\btop\b|\bacross\b"
)
_OF_LOSSES = r"\b(?:weak|taken|receiv|resist|from\b|los[est]|\w+e[dn] by\b)"
_TITLE_OF_LOSSES = (
    r"\bdamage (?:taken|received)\b|\b(?:loss|losing) (?:rate|chance)"
    r"|^\W*[x✓✔] ?(?:=|:|means) (?:is )?(?:loses|weak|beaten)\b"  # a key to the one mark
)
# "Column beats row", "the rows are defenders", "attackers are in the columns".
_TURNS = (
    r"\b(?:column|top)s?(?:'s)?[ :=(]+(?:(?!row)\w+ ){0,2}(?:attack|beat|defeat|win|against|vs)"
    r"|\b(?:row|left)s?(?:'s)?[ :=(]+(?:(?!col)\w+ ){0,2}(?:defend|lose|beaten)"
    r"|\b(?:attack|winn)\w+(?: types?| is| are| in| on| along| across| the)+[ :=(]+(?:column|top)"
    r"|\b(?:defend|loser)\w*(?: types?| is| are| in| on| along| down| the)+[ :=(]+(?:row|left)"
)
# "1: row wins, -1: column wins" and "L = column wins" both mean the usual way round.
_USUAL = (
    r"\brows? (?:beat|win|attack)|(?<!\w)(?:l|lose|loss|-\d|0|negative[\w ]*)\W*(?:=|:|mean|if)"
)
_LONGEST_NOTE = 500


@lru_cache(maxsize=4096)
def bare(label: str) -> str:
    """A label folded, and without what may stand round a name: "vs. 🔥 Fire" is "fire"."""
    folded = fold(label)
    plain = "".join(c for c in folded if not is_symbol(c))
    return " ".join(re.sub(r"^\s*(vs\.?|versus|against)[ _]", "", plain).split()) or folded


def in_words(label: str) -> str:
    """A label folded, and with a key's words apart: "damageTaken" is "damage taken"."""
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label[:_LONGEST_NOTE]))


def abbreviates(short: str, name: str) -> bool:
    """Whether a label is a name with letters left out, as "Fght" is, or the name's own emoji."""
    short, letters = bare(short).rstrip("."), iter(fold(name))
    starts_alike = short[:1] == bare(name)[:1] or not short[:1].isalnum()
    return bool(short) and starts_alike and all(letter in letters for letter in short)


def winner_in(text: str, one: str, other: str) -> int:
    """1 if a cell names the one shape, as "Paper" or "Paper wins", -1 for the other, or else 0."""
    for spell in (fold, bare) if text else ():
        sides = {spell(one): 1, spell(other): -1}
        if side := sides.get(spell(text)) or sides.get(WINS.sub("", spell(text))):
            return side
    return 0


def is_remark(label: str) -> bool:
    """Whether a row with no column, or a column with no row, is meant to have none."""
    return bool(_REMARK.search(in_words(label)))


@lru_cache(maxsize=1024)
def role_of(label: str) -> str:
    """What a heading says that its column holds, or "" for a heading that janken does not know."""
    words = " ".join(re.findall(r"[^\W\d_]+|%", re.sub(r"\(.*\)", "", bare(in_words(label)))))
    return next((role for role, names in _HEADINGS.items() if re.fullmatch(names, words)), "")


def side_of(label: str) -> int:
    """1 if a label is just a word for the side whose results a table gives, -1 for the other."""
    words = re.findall(r"[^\W_]+", re.sub(_FILLER, "", in_words(label)))
    match = _SIDE.fullmatch(" ".join(words))
    return 0 if not match else -1 if match[1] else 1


def is_theirs(label: str) -> bool:
    """Whether a heading speaks of the opponent anywhere in it: "target_type", "deck2"."""
    first = _SIDE.search(words := in_words(label))
    is_second = re.search(rf"{_OF_LOSSES}|2|\b(b|vs|versus|against)\b", words)
    return bool(is_second or (first and first[1]))


def turned_by(corner: str, said: dict[int, str], notes: list[str], faults: Faults, row: int) -> str:
    """The label that gives the results to the columns, or "" if they are the rows'.

    The corner and a title may each say, beside what is `said` over the columns and by the rows. If
    they disagree, or only hint at the columns, that is a question.
    """
    in_corner = _in_corner(in_words(corner))
    said = said | {_in_a_title(in_words(note)): note for note in (*notes, corner)}
    said = {side: label for side, label in (said | {in_corner or 0: corner}).items() if side}
    hints = [corner] * (in_corner is None)
    hints += [note for note in notes if re.search(_TITLE_OF_LOSSES, in_words(note))]
    if len(said) == 2 or (hints and not said):
        labels = " and ".join(map(quote, said.values())) or quote(hints[0])
        cause = f"{labels} may mean that the cells are the rows' results, or the columns'"
        faults.add(cause, line=row, choices=ROWS_DO.values())
    return said.get(_COLUMNS, "")


def _in_corner(corner: str) -> int | None:
    """Whose results the corner gives: 0 if it does not say, and None if it leaves a doubt."""
    sides = [-1 if match[1] else 1 for match in _SIDE.finditer(corner)]
    arrows = [_ROWS if match[1] else _COLUMNS for match in _AXIS.finditer(corner)]
    if sides and "\\" in corner and len(arrows) < 2:  # which has the rows on its left
        return sides[0] if _SIDE.search(corner.partition("\\")[0]) else -sides[0]
    if len(sides) == len(set(arrows)) == len(arrows) == 2:  # "defence → attack ↓"
        return sides[0] * arrows[0]
    if len(sides) == len(arrows) == 1:  # real charts mean "Attacker →" both ways
        return _ROWS if sides[0] * arrows[0] == _ROWS else None
    # The first word is the rows'. A kind of fighter, such as "Enemy" or "Boss", takes no side.
    is_neutral = sides[:1] != [-1] or re.match(r"vs|versus|against|(enem|foe)\w*$", corner)
    return 0 if is_neutral and not re.search(_OF_LOSSES, corner) else None


def _in_a_title(note: str) -> int:
    return _ROWS if re.search(_USUAL, note) else _COLUMNS if re.search(_TURNS, note) else 0
