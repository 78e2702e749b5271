"""Right solutions in four languages, written for these tests, and ways to put a bug into one."""

import random
import shutil
import sys
from pathlib import Path

import pytest

from tests.helpers import PART_1, PART_2, ROUNDS

RIGHT = {1: PART_1, 2: PART_2}

PYTHON = """\
lines = open("input.txt").read().splitlines()
one = two = 0
for line in lines:
    a, b = "ABC".index(line[0]), "XYZ".index(line[2])
    outcome = 3 if a == b else 6 if b == (a + 1) % 3 else 0
    one += b + 1 + outcome
    two += (a + b + 2) % 3 + 1 + 3 * b
print("Part 1:", one)
print("Part 2:", two)
"""
JAVASCRIPT = """\
const lines = require("fs").readFileSync("input.txt", "utf8").trim().split("\\n");
let one = 0, two = 0;
for (const line of lines) {
  const a = line.charCodeAt(0) - 65, b = line.charCodeAt(2) - 88;
  one += b + 1 + ((b - a + 4) % 3) * 3;
  two += ((a + b + 2) % 3) + 1 + 3 * b;
}
console.log(one);
console.log(two);
"""
SHELL = """\
total=0
while read -r a b; do
  case $a$b in
    AX) p=4;; AY) p=8;; AZ) p=3;; BX) p=1;; BY) p=5;; BZ) p=9;; CX) p=7;; CY) p=2;; CZ) p=6;;
  esac
  total=$((total + p))
done < input.txt
echo "$total"
"""
C = """\
#include <stdio.h>
int main(void) {
    FILE *file = fopen("input.txt", "r");
    char a, b;
    int total = 0;
    while (fscanf(file, " %c %c", &a, &b) == 2) {
        switch (b) {
            case 'X': total += 1; break;
            case 'Y': total += 2; break;
            case 'Z': total += 3; break;
        }
        total += (b - 'X' - (a - 'A') + 4) % 3 * 3;
    }
    printf("Total score: %d\\n", total);
}
"""
SOURCES = {"py": PYTHON, "js": JAVASCRIPT, "sh": SHELL, "c": C}
_TOOLS = {"py": sys.executable, "js": "node", "sh": "bash", "c": "cc"}


def needs(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


def put(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def solution(language, *changes, name=None):
    """Write a solution, with each (old, new) in `changes` replaced."""
    needs(_TOOLS[language])
    return put(name or f"day2.{language}", changed(SOURCES[language], *changes))


def changed(text, *changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def guide(end="\n", last="\n", size=2500):
    return end.join(random.Random(2).choices(ROUNDS, k=size)) + last
