"""Which edits are tried, and in what order. No process is started."""

import pytest

from janken.check.mending.code import Code
from janken.check.mending.edits import changes_in

# The puzzle's two tables.
POINTS = dict(
    zip(
        ("A X", "A Y", "A Z", "B X", "B Y", "B Z", "C X", "C Y", "C Z"),
        zip((4, 8, 3, 1, 5, 9, 7, 2, 6), (3, 4, 8, 1, 5, 9, 2, 6, 7), strict=True),
        strict=True,
    )
)
GUIDES = [[*POINTS, "A Y"], *([kind] for kind in POINTS)]

PROGRAM = """\
SHAPES = {"A": 1, "B": 2, "C": 3, "X": 1, "Y": 2, "Z": 3}
def outcome(elf, me):
    if SHAPES[elf] == SHAPES[me]:
        return 3
    if (SHAPES[me] - SHAPES[elf]) % 3 == 1:
        return 6
    return 0
lines = guide.strip().split("\\n")
score = 0
for i in range(len(lines)):
    elf, me = lines[i].split()
    score += outcome(elf, me) + SHAPES[me]
print(f"{score}")
score = 0
for line in lines:
    elf, aim = line.split()
    if aim == "X" or aim == "x":
        score += (SHAPES[elf] + 1) % 3 + 1
    elif aim == "Y":
        score += SHAPES[elf] + 3
    else:
        score += SHAPES[elf] % 3 + 7
print(score)
"""


def edited(source, language):
    lines = source.split("\n")
    for change in changes_in(Code(lines, language == "python"), ["input.txt"]):
        new = (change.lines.get(index, old) or None for index, old in enumerate(lines[:-1]))
        yield "".join(f"{line}\n" for line in new if line)


def is_right(source):
    for rounds in GUIDES:
        printed = []
        try:
            exec(source, {"guide": "\n".join(rounds) + "\n", "print": printed.append})
        except Exception:
            return False
        if list(map(str, printed)) != [str(sum(POINTS[r][n] for r in rounds)) for n in (0, 1)]:
            return False
    return True


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("score += outcome", "score =+ outcome"),
        ("score += outcome", "score = outcome"),
        ("len(lines)", "len(lines)-1"),
        ("range(len", "range(1, len"),
        ("in lines:", "in lines[1:]:"),
        ("guide.strip()", "guide"),
        ("guide.strip()", "guide.strip"),
        ('f"{score}"', '"{score}"'),
        ('or aim == "x"', 'or "x"'),
        ('")\nscore = 0\nfor line', '")\nfor line'),
        ("score = 0\nfor line in lines:\n", "for line in lines:\n    score = 0\n"),
        ("return 6", "return 5"),
        ("return 6", "6"),
        ("score = 0\nfor i", "score = 1\nfor i"),
        ("(SHAPES[me] - SHAPES[elf])", "abs(SHAPES[me] - SHAPES[elf])"),
        ("(SHAPES[me] - SHAPES[elf]) % 3 == 1", "SHAPES[me] > SHAPES[elf]"),
        ("(SHAPES[elf] + 1) % 3", "(SHAPES[elf] + 1)"),
        ('"X": 1, "Y": 2', '"X": 2, "Y": 1'),
        ('aim == "Y"', 'aim == "y"'),
        ("+= outcome(elf, me)", "+= outcome(me, elf)"),
        ("+= outcome", "+= outcmoe"),
        ("(SHAPES[elf] + 1) % 3", "SHAPES[elf] + 1 % 3"),
        ("SHAPES[elf] == SHAPES[me]", "elf == me"),
        ("    score += outcome", "score += outcome"),
        ("print(score)", "    print(score)"),
    ],
)
def test_the_first_edit_that_works_is_the_one_that_undoes_the_slip(right, wrong):
    source = PROGRAM.replace(right, wrong)
    assert is_right(PROGRAM) and not is_right(source)
    assert next(filter(is_right, edited(source, "python"))) == PROGRAM


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("total = +points;", "total += points;"),
        ('if (me = "X") a = b === c', 'if (me === "X") a = b === c'),
        ('if (a && me === "X" || "A") {', 'if (a && (me === "X" || me === "A")) {'),
        ('case "A" || "X":', 'case "A": case "X":'),
        ("log('Part 2: ${b}')", "log(`Part 2: ${b}`)"),
        ("log(`${a + 1} of ${b}`)", "log(`${a} of ${b}`)"),
        ("for (const line in lines) {", "for (const line of lines) {"),
        ("const gap = (me - elf) % 3;", "const gap = (me - elf + 3) % 3;"),
        ("all.reduce((a, b) => a + b[0]);", "all.reduce((a, b) => a + b[0], 0);"),
        ("all.map((x) => { x + 1 })", "all.map((x) => { return x + 1 })"),
        ("text.split(/'\\n/) // 1", "text.trim().split(/'\\n/) // 1"),
        ("case 1: a++ // one\ncase 2:", "case 1: a++; break; // one\ncase 2:"),
        (
            "case 1:\n\ta++;\ncase 2:\n\tb++;\ndefault:",
            "case 1:\n\ta++;\n\tbreak;\ncase 2:\n\tb++;\n\tbreak;\ndefault:",
        ),
        ("for (;;) {\n  a++\n  return a\n}", "for (;;) {\n  a++\n}\nreturn a"),
        ("function f() {\n  let a = 1;\n}", "function f() {\n  let a = 1;\n  return a;\n}"),
    ],
)
def test_slips_of_javascript_are_tried(wrong, right):
    assert f"{right}\n" in edited(f"{wrong}\n", "javascript")


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", '# a = 1 + 2\n"""\nb = 3 + 4\n"""\n'),
        ("javascript", "// a = 1 + 2\n/*\nb = 3 + 4\n*/\n"),
    ],
)
def test_comments_are_not_edited(language, source):
    assert changes_in(Code(source.split("\n"), language == "python"), []) == []


def test_the_example_gives_way_to_the_real_guide():
    assert next(edited('open("example.txt")\n', "python")) == 'open("input.txt")\n'


def test_a_missing_term_comes_before_a_constant_that_makes_up_for_it():
    edits = list(edited("WIN = 6\nscore = shape + WIN\n", "python"))
    missing, making_up = "WIN = 6\nscore = shape + WIN + 1\n", "WIN = 7\nscore = shape + WIN\n"
    assert edits.index(missing) < edits.index(making_up)


def test_points_that_are_never_used_are_added():
    source = 'SHAPES = {"X": 1}\nfor elf, me in rounds:\n    total += outcome(elf, me)\n'
    assert source.replace("me)", "me) + SHAPES[me]") in edited(source, "python")


def test_standard_input_is_not_exchanged_for_a_stream_that_would_block():
    assert not any("open(3)" in new for new in edited("text = open(0).read(3)\n", "python"))


def test_no_path_is_put_in_the_place_of_another():
    source = 'notes = "/home/me/notes.txt"\nremove("scratch.tmp")\n'
    assert not any('remove("/home' in new for new in edited(source, "python"))
