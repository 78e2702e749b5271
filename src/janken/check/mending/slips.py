r"""The slips that beginners make, each as a cost, a pattern for `Code.bare` and what to write.

What is replaced is the match, or its group `here`, and the line of a group `gone` is removed. In
what is written, `|` parts the choices, `\0` is the match, `§` is a semicolon if the file has them,
and `@` and `#` are each nearby match of the patterns that follow.
"""

import re
from collections.abc import Iterator
from itertools import product

from janken.check.mending.code import KEYWORD, Code, Splice

_INSIDE = r"[^()\[\]\n]"
_BRACKETS = rf"[(\[](?:{_INSIDE}|[(\[](?:{_INSIDE}|[(\[]{_INSIDE}*[)\]])*[)\]])*[)\]]"
_STRING = r"""["'`]\0*["'`]"""
_START, _STEPS = r"(?<![\w.)\]])", rf"(?:{_BRACKETS}|\.\w+)*+"
_NAMED = rf"{_START}(?!{KEYWORD}|print|console)[A-Za-z_]\w*+{_STEPS}"  # as `ord(line[0])`
_TERM = rf"(?:{_NAMED}|{_START}(?:-?\d++|{_STRING}|{_BRACKETS}){_STEPS})"
_SUM = rf"{_TERM}(?: *[-+] *{_TERM})++"
_VALUE = rf"{_NAMED}(?= *(?:$|[;,)\]:}}]|[-+%] *[\w(]|==| in | for ))"  # one that is only read
_COMPARED = rf"({_NAMED} *===? *)({_TERM})( *(?:\bor\b|\|\|) *)({_TERM})(?! *[=!<>])"
_INDENT, _END = r"^([ \t]*+)", r"(?=;? *$)"
_STATEMENT = r"[^\s}].*[^\s:{,] *$"
_BODY, _EMPTY = r"(?:\1[ \t].*\n|\n)*?", r"[\w ]+= *(?:0|\[]);?"
_LOOP = r"(?:(?:for|while)\b|.*\.(?:forEach|map)\().*"
_ADDS = rf"(?:\+|\w *=(?!=)|\breturn\b).*?[\w)\]]{_END}|\.(?:append|push)\(.*(?=\))"
_TOTAL, _ASSIGNED = r"\b(\w+) *(?:\+=|= *\1 *\+|\.append|\.push)", r"\b(\w+) *\+?=[^=]"
_UNUSED = r"(?:^|def|function|const|let|var)[ \t]*+(\w++)(?= *=|:.*=|\(.*[:{]$)(?![\s\S]*\b\1\b)"
_KEY, _TABLE = r"\b([a-z]\w*(?:\[-?\d])?)(?= *[]),=])", r"\b(\w+) *= *\{"
_MOST_NEARBY = 6
_MOST_FOR_A_HABIT = 1.2  # a slip as likely as this is also mended everywhere at once

Slip = tuple[float, str, str, *tuple[str, ...]]
_IN_BOTH: list[Slip] = [
    (1, r"(?<![-+=!<>])=( ?) *\+( ?)(?<!  )", r"+=\1\2"),
    (1, _COMPARED, r"\1\2\3\1\4|(\1\2\3\1\4)"),
    (1.3, rf"{_INDENT}({_NAMED} *)===?", r"\1\2="),
    (1.4, r"\.\w++(?![(\[])|(?<=[(, {])[a-zA-Z]\w*(?=\);? *$|\})", r"\0()"),  # never called
    (1.5, r"\b(\w+)\((\w+), *(\w+)\) *[-:{][\s\S]*?\b\1\((?P<here>\3, *\2)\)", r"\2, \3"),
    (1.5, rf"{_INDENT}((\w+)\.(r?strip|trim|replace|split))", r"\1\3 = \2"),
    (1.7, rf"{_INDENT}(?={_LOOP}\n{_BODY}(?P<gone>\1[ \t]+({_EMPTY}) *$))", r"\1\3\n\1"),
    (1.8, rf"\[-?\d*:-?\d*(:\d)?]|(?<=range\()1, *|\.slice{_BRACKETS}", ""),  # rounds left out
    (2.1, rf" *[-+*] *(?:\d+\b|{_NAMED})|\b(?:Math\.)?abs\b", ""),  # a term too many
    (2.2, rf"(^[ \t]*+|=> *\{{ *+)(?={_TERM}(?: *[-+*?:] *{_TERM})*;? *(?:$|\}}))", r"\1return "),
    (2.25, rf"{_INDENT}(?={_LOOP})", r"\1@ = 0§\n\1|\1@ = []§\n\1", _TOTAL),  # a missing reset
    (2.25, rf"^[ \t]*{_LOOP}(?=\n+([ \t]+))", r"\0\n\1@ = 0§", _TOTAL),
    (2.3, rf"(?<!\w)\({_SUM}\)(?! *%)", r"\0 % 3"),
    (2.4, _SUM, r"(\0)|(\0) % 3"),
    (2.6, rf"^[ \t]*{_STATEMENT}|\b\d+ *[+*] *|\bnot +|!(?!=)", ""),
    (2.7, r"\b0(\b.*)\b1(\b.*)\b2\b", r"1\12\23"),  # shapes that count from 0
    (2.8, _ADDS, r"\0 + @", _UNUSED),  # points that are left out
    (2.9, _ADDS, r"\0 + @[#]|\0 + @(#)", _UNUSED, _KEY),
    (3, rf"({_TERM})( *[-,] *)({_TERM})", r"\3\2\1"),
    (3.5, rf"({_NAMED})( *===? *)({_NAMED})", r"@[\1]\2\3|\1\2@[\3]|@[\1]\2@[\3]", _TABLE),
    (3.55, rf"(?:{_ADDS})(?<![ =]\d)", r"\0 + 1|\0 + 3|\0 + 6"),
    (3.6, _ADDS, r"\0 + @", rf"(?:\+=?|let|const|var) *({_NAMED})"),
    (3.8, _VALUE, r"\0 + 1|\0 - 1|\0 * 3|\0 % 3"),
]
_IN_PYTHON: list[Slip] = [
    *_IN_BOTH,
    (1, rf"== *\(({_TERM}) or ({_TERM})\)", r"in (\1, \2)"),
    (1.5, r"\.read\(\)|(?<!strip\(\))(?=\.split\()", r"\0.strip()"),
    (1.9, rf"((?:split|strip|read|readlines)\()(?:{_STRING}|\d+)", r"\1"),
    (2.1, r"^[ \t]*+(?=\S)", "@", r"^([ \t]*+)\S"),  # the depth of another line
    (2.2, r"\.readlines\(\)", ".read().splitlines()"),
    (2.5, rf"\b(?:set|sorted|str)\(({_NAMED})\)", r"\1"),
    (2.5, rf"\b(?:map|zip|filter){_BRACKETS}|(?<== )\(.* for .*\)", r"list(\0)"),  # read only once
    (2.8, rf"{_INDENT}(?=for .* in (\w+))", r"\1\2.seek(0)\n\1"),
    (2.9, r"^[ \t]+\S.*(?=\s*\n\S)", r"\0\n#return @", _ASSIGNED, r"^def .*\s*\n([ \t]+)"),
    (3.5, rf"({_TERM}) *> *({_TERM})", r"(\1 - \2) % 3 == 1"),  # rock follows scissors
    (3.8, _VALUE, r"\0.strip()|int(\0)|sum(\0)"),
]
_IN_JAVASCRIPT: list[Slip] = [
    *_IN_BOTH,
    (1, rf"\bcase +({_TERM}) *(?:\|\||,) *", r"case \1: case "),
    (1.2, rf"((?:\bif *\(|&&|\|\|) *{_NAMED} *)=(?![=>])", r"\1@", "(===?)"),
    (1.2, rf"{_INDENT}(?!case|break|return).*[^\s:{{] *$(?=\s*(case|default)\b)", r"\0\n\1break§"),
    (1.2, r"(\bcase.*: *(?!.*(break|return))\S.*?);?(?= *$)", r"\1; break;"),
    (1.3, r"\b(?:let|var) \w+(?=;? *$)", r"\0 = 0"),
    (1.5, r"(?<!trim\(\))\.split\(", r".trim()\0"),
    (1.5, rf"\(({_SUM})(\) *% *3)", r"(\1 + 3\2"),  # `%` keeps the sign
    (2.5, rf"(?<=split\(){_STRING}", r"/\r?\N/"),
    (2.5, r"(^[ \t]*\}|\.reduce\(.*)(?=\)+;? *$)", r"\0, 0"),  # where `reduce` starts
    (2.5, rf"readFileSync\((?:{_INSIDE}|{_BRACKETS})*+", r'\0, "utf8"'),
    (2.7, rf"^(?P<gone>[ \t]*({_STATEMENT}))\s*\n(?P<here>([ \t]*)\}}.*)", r"\3\n\4\2"),
    (2.9, r"^([ \t]+)\S.*(?=\n[ \t]*\};? *$)", r"\0\n\1return @§", _ASSIGNED),
    (3.5, rf"({_TERM}) *> *({_TERM})", r"(\1 - \2 + 3) % 3 === 1"),
    (3.8, _VALUE, r"\0.trim()|Number(\0)|await \0"),
]


def slips_in(code: Code) -> Iterator[tuple[float, list[Splice]]]:
    for cost, pattern, mends, *holes in _IN_PYTHON if code.is_python else _IN_JAVASCRIPT:
        fillers, everywhere = [list(_matches(code, hole)) for hole in holes], []
        for match in _matches(code, pattern):
            choices = product(*(_nearest(code, each, match) for each in fillers), mends.split("|"))
            for nth, (*fills, mend) in enumerate(choices):
                splices = _splices(code, match, mend, fills)
                everywhere += [] if nth else splices
                yield cost + min(nth, 10) / 20, splices
        if cost <= _MOST_FOR_A_HABIT:
            yield cost + 0.4, everywhere


def _nearest(code: Code, matches: list[re.Match[str]], to: re.Match[str]) -> list[str]:
    in_order = sorted(matches, key=lambda match: abs(match.start() - to.end()))
    return list(dict.fromkeys(code.text[slice(*m.span(1))] for m in in_order))[:_MOST_NEARBY]


def _splices(code: Code, match: re.Match[str], mend: str, fills: list[str]) -> list[Splice]:
    words = {rf"\{n}": code.text[slice(*match.span(n))] for n in range(match.re.groups + 1)}
    words.update(zip("@#", fills, strict=False))
    words |= {"§": ";" * (";\n" in code.bare), r"\n": "\n", r"\N": r"\n"}
    new = re.sub(r"\\[\dnN]|[@#§]", lambda word: words[word[0]], mend)
    gone = [(*match.span("gone"), "")] if "gone" in match.groupdict() else []
    return [(*match.span(match.re.groupindex.get("here", 0)), new), *gone]


def _matches(code: Code, pattern: str) -> Iterator[re.Match[str]]:
    """All of them, even within each other."""
    search, start = re.compile(pattern, re.MULTILINE).search, 0
    while start < len(code.bare) and (match := search(code.bare, start)):
        yield match
        start = match.end() - len(match[0].lstrip(" ")) + 1
