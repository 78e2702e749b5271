import io
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from janken import Guide
from janken.guide import counting, reading, stretches
from tests.helpers import PART_1, PART_2, ROUNDS

# Each kind of round a different number of times, so that no two mistakes cancel out.
LINES = [line for times, line in enumerate(ROUNDS, start=1) for _ in range(times)]
CLEAN = "".join(f"{line}\n" for line in LINES)
FORMS = [
    *("{} {}", "  {} {}", "{} {}  ", "{}\t{}", "{}   {}", "{}\xa0{}", "{},{}", "{};{}", "{}, {}"),
    *("{}{}", '"{}","{}"', '"{} {}"', "{},{},", "{} {} # café"),
]
BLANKS = ["", "   ", ",", ";", "# a comment", "\ufeff"]


def scores(lines):
    return len(lines), sum(map(PART_1.get, lines)), sum(map(PART_2.get, lines))


def read(data):
    guide = Guide.read(io.BytesIO(data))
    return guide.rounds, guide.part1, guide.part2


@pytest.mark.parametrize("line", ROUNDS)
def test_each_round(line):
    assert Guide.parse(line) == Guide(1, PART_1[line], PART_2[line])


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("X\n", "X\r").replace("Y\n", "Y\r\n").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN[:20].encode("utf-8-sig") + CLEAN[20:].encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeff{CLEAN}".encode("utf-16-be"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-32"),
        CLEAN.replace(" ", "\xa0").replace("A", "\u201cA\u201d").encode("cp1252"),
        f"Jour numéro 2\n{CLEAN}# voilà\n".encode("cp1252"),
        CLEAN.lower().encode(),
        *("".join(form.format(*line.split()) + "\n" for line in LINES).encode() for form in FORMS),
        *(CLEAN.replace("\n", f"\n{blank}\n").encode() for blank in BLANKS),
    ],
    ids=lambda data: repr(data[:16]),
)
def test_the_same_as_the_clean_file(data):
    assert read(data) == scores(LINES)


@pytest.mark.parametrize(
    "title",
    [
        *("Day 2 input", "opponent,you", "Rock Paper Scissors", "A strategy guide", "My input"),
        *("--- Day 2: Rock Paper Scissors ---", "A rock, paper, scissors guide", "Day 2 by Ann"),
        *("Ma liste", "A guide to help you win", "🎄 Advent of Code 🎄", "input.txt", "col1,col2"),
    ],
)
def test_a_title_is_skipped_with_a_notice(title):
    notice = f"<text>, line 2: skipped '{title}' as a title"
    assert Guide.parse(f"\n{title}\n{CLEAN}") == Guide(*scores(LINES), (notice,))


def test_a_title_in_windows_1252():
    assert "'Jour numéro 2'" in Guide.read(io.BytesIO(b"Jour num\xe9ro 2\nA Y")).notices[0]


def test_ten_titles():
    assert len(Guide.parse("Some title\n" * 10 + CLEAN).notices) == 10


@pytest.mark.parametrize(
    ("line", "both"), [("rock paper", 8), ("👊🏻 🖐🏾", 8), ("A draw", 4), ("Scissors,LOSE", 2)]
)
def test_words_have_one_reading(line, both):
    assert Guide.parse(line) == Guide(1, both, both)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(ROUNDS),
            st.sampled_from(FORMS),
            st.sampled_from([str.lower, str.upper]),
            st.lists(st.sampled_from(BLANKS), max_size=2),
            st.sampled_from(["\n", "\r\n", "\r"]),
        ),
        min_size=1,
        max_size=40,
    ),
    st.sampled_from(["", "My own guide\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(1, 200),
    st.integers(1, 4),
)
def test_any_mix_of_spellings_wherever_the_blocks_end(
    tmp_path_factory, rows, title, encoding, block_size, threads
):
    text = title + "".join(
        end.join([*blanks, case(form.format(*line.split())), ""])
        for line, form, case, blanks, end in rows
    )
    path = tmp_path_factory.getbasetemp() / "mixed.txt"
    path.write_bytes(text.encode(encoding))
    with (
        patch.object(counting, "BLOCK_SIZE", block_size),
        patch.object(reading, "THREADS_FROM", 0),
        patch.object(stretches, "usable_cores", lambda: threads),
    ):
        guide = Guide.read(path)
        assert [str(round_) for round_ in Guide.stream(path)] == [row[0] for row in rows]
        expected = scores([row[0] for row in rows])
        assert read(text.encode(encoding)) == (guide.rounds, guide.part1, guide.part2) == expected
