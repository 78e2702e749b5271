"""What `score --explain` and `score --got` print."""

from itertools import groupby

from janken.cli.output import print_table
from janken.guide.explain import rows, sentences
from janken.guide.mistakes import BY_CHANCE, find_mistakes
from janken.guide.rounds import total
from janken.guide.tally import Tally

_READINGS = {
    1: "Part 1 reads X, Y and Z as your shape.",
    2: "Part 2 reads X, Y and Z as the outcome to reach.",
}


def explanation_json(tally: Tally, parts: tuple[int, ...]) -> dict[str, object]:
    return {"explain": [{"part": p, **row._asdict()} for p in parts for row in rows(tally, p)]}


def print_explanation(tally: Tally, parts: tuple[int, ...]) -> None:
    for part in parts:
        print(f"{_READINGS[part]}\n")
        if told := sentences(tally, part):
            print(*told, "", sep="\n")
        header = ["round", "times", "opponent", "you", "outcome", "shape + outcome", "total"]
        table = [
            [
                *(row.round, str(row.times), row.opponent, row.you, row.outcome),
                f"{row.shape_points} + {row.outcome_points} = {row.points}",
                str(row.total),
            ]
            for row in rows(tally, part)
        ]
        table.append(["all", str(tally.counts.total()), *[""] * 4, str(total(tally.counts, part))])
        print_table(header, table, "lrlllrr")
        print()


def diagnosis_json(tally: Tally, got: int, parts: tuple[int, ...]) -> dict[str, object]:
    return {
        "got": got,
        "verdicts": {f"part{part}": _verdict(tally, got, part) for part in parts},
        "mistakes": [mistake._asdict() for mistake in find_mistakes(tally, got, parts)],
    }


def print_diagnosis(tally: Tally, got: int, parts: tuple[int, ...]) -> None:
    verdicts = {part: _verdict(tally, got, part) for part in parts}
    asked = [part for part in parts if verdicts[part] == "right"] or parts
    print(f"\n{got} is {' and '.join(f'{verdicts[part]} for part {part}' for part in asked)}.")
    if "right" in verdicts.values():
        return
    mistakes = find_mistakes(tally, got, parts)
    if not mistakes:
        print("None of the usual mistakes gives that number.")
    for (name, part), fitting in groupby(mistakes, lambda mistake: (mistake.id, mistake.part)):
        first, *others = fitting
        by_chance = name == BY_CHANCE
        lead = "Possibly, though this may fit by chance" if by_chance else "That is what you get if"
        print(f"\n{lead}: {first.description} (part {part}, {name}).")
        alone = ", with no line end after it" if name == "last-line-dropped" else ""
        for mistake in (first, *others):
            print(
                f"  Try the one line '{mistake.line}'{alone}: "
                f"it should get {mistake.expected}, not {mistake.yours}."
            )


def _verdict(tally: Tally, got: int, part: int) -> str:
    right = total(tally.counts, part)
    if got == right:
        return "right"
    return "too high" if got > right else "too low"
