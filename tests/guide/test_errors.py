import io
import tracemalloc
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from janken import Guide, JankenError
from janken.guide import counting, reading
from tests.helpers import janken

LOG_IN = "Puzzle inputs differ by user.  Please log in to get your puzzle input.\n"
MISTYPED = {
    "A Q": "second column must be X, Y, Z",
    "D X": "first column must be A, B, C",
    "A B": "second column must be X, Y, Z",
    "A": "two columns, and this line has 1",
    "A X Y": "two columns, and this line has 3",
    "rock papper": "did you mean 'paper'",
    "rokc paper": "did you mean 'rock'",
    "AA Y": "not 'AA'$",
    "rokc papr": "did you mean 'rock'\\?$",
    "X A": "columns look swapped",
    "A YB X": "two columns, and this line has 3",
    "A vs Y": "two columns, and this line has 3",
}
NO_TITLES = [
    *("AYBX", "AY BX CZ", "A YB XC Z", "A Y B X", "a yb q", "1. A Y", "1 AY", "Round 1: A Y"),
    *(
        "A-Y",
        "A -> Y",
        "A_Y",
        "A1Y",
        "AqY",
        "AYY",
        "AAA Y",
        "Y vs A",
        "A Y (a win)",
        "input.txtA Y",
    ),
    *("rock vs paper", "rock paperscissors rock", "rock paper scissors rock", "A vs paper"),
    *("👊🏻 vs 🖐🏾", "👊 🖐✌ 👊", "rock then win", "AY 8", "AQ", "Qq paper", "D paper"),
]
ERRORS = [
    *((f"{line}\nA Y\n", 1, cause) for line, cause in MISTYPED.items()),
    *((f"A Y\n\n{line}\n", 3, cause) for line, cause in MISTYPED.items()),
    ("A Y\nThat is all\n", 2, "two columns"),
    ("", None, "guide is empty"),
    ("\n# nothing\n,\n", None, "guide is empty"),
    (LOG_IN, 1, "web page, not the puzzle input.*login"),
    ("<!DOCTYPE html>\n<html>\n", 1, "web page"),
    ("1000\n2000\n\n3000\n", 1, "'1000'.*doesn't look like a guide.*no line here is one"),
    ("abcdefGHIJKLmnopq\n" * 300, 1, "'abcdefGHIJKLmnopq'.*doesn't look like a guide"),
    ("Some title\n" * 11 + "A Y\n", 1, "at most 10 lines"),
    ("\x7fELF\2\1\1\0\0\0", 1, "binary"),
    ("A Y\nA X #" + "-" * 4092 + "\n", 2, "4,096 bytes"),
]


@pytest.mark.parametrize("line", NO_TITLES)
def test_a_mistyped_first_round_is_no_title(line):
    with pytest.raises(JankenError) as caught:
        Guide.parse(f"{line}\nB X\nC Z\n")
    assert caught.value.line == 1


@pytest.mark.parametrize(("text", "line", "cause"), ERRORS, ids=lambda value: repr(value)[:20])
def test_an_error(folder, text, line, cause):
    (folder / "in.txt").write_bytes(text.encode())
    with pytest.raises(JankenError, match=cause) as caught:
        Guide.read("in.txt")
    assert isinstance(caught.value, ValueError)
    assert caught.value.line == line
    assert str(caught.value).startswith(f"in.txt, line {line}: '" if line else "in.txt: ")
    done = janken("score", "in.txt", status=1)
    assert (done.stdout, done.stderr) == ("", f"janken: error: {caught.value}\n")


@pytest.mark.parametrize(("path", "cause"), [(".", "folder"), ("gone.txt", "no such file")])
def test_no_file_to_read(folder, path, cause):
    assert cause in janken("score", path, status=1).stderr


def test_the_longest_line_is_taken():
    assert Guide.parse("A X #" + "-" * 4091 + "\r\n").rounds == 1


def test_an_endless_line_is_refused_at_once():
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            assert self.given < 3_000_000
            return b"A" * size

    with pytest.raises(JankenError, match="4,096 bytes"):
        Guide.read(Endless())


def test_control_characters_are_shown_as_text():
    assert "\\x1b[2J" in janken("score", input=b"A Y\nA \x1b[2J\n", status=1).stderr


@given(st.sampled_from([b"B Z\n", b"B Z\r\n"]), st.integers(1, 19_999), st.integers(0, 2))
def test_one_bad_byte_anywhere(tmp_path_factory, line, row, column):
    data = bytearray(line * 20_000)
    data[row * len(line) + column] = ord("?")
    path = tmp_path_factory.getbasetemp() / "one-bad-byte.txt"
    path.write_bytes(data)
    with patch.object(counting, "BLOCK_SIZE", 16_381), patch.object(reading, "THREADS_FROM", 0):
        for source in (path, io.BytesIO(data)):
            with pytest.raises(JankenError) as caught:
                Guide.read(source)
            assert caught.value.line == row + 1


def test_memory_is_flat_when_all_lines_differ():
    def peak(lines):
        stream = io.BytesIO(b"".join(b"A Y # %d\n" % number for number in range(lines)))
        tracemalloc.start()
        try:
            assert Guide.read(stream).part1 == 8 * lines
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    with patch.object(counting, "BLOCK_SIZE", 16_384):
        assert peak(50_000) < 1.5 * peak(5_000)


@pytest.mark.slow
def test_memory_is_small_when_lines_differ_only_after_a_clean_start():
    stream = io.BytesIO(b"A Y\n" * 2_000 + b"".join(b"A Y # %d\n" % n for n in range(150_000)))
    tracemalloc.start()
    try:
        assert Guide.read(stream).part1 == 8 * 152_000
        assert tracemalloc.get_traced_memory()[1] < 12_000_000  # four threads must fit in 64 MB
    finally:
        tracemalloc.stop()


def test_an_error_among_lines_that_all_differ():
    text = "Title here\r\n" + "".join(f"A Y # {number}\r\n" for number in range(20_000))
    assert Guide.parse(text).part1 == 160_000
    with pytest.raises(JankenError, match="line 15002: 'A Q # 15000'"):
        Guide.parse(text.replace("Y # 15000", "Q # 15000"))
