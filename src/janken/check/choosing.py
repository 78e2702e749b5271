"""Tells which of the numbers that a solution prints is its answer to which part.

A right answer shows itself. A wrong one is told from a count, a time or the opponent's score by
its label, by its place, and by how near it comes. In doubt a number is left alone.
"""

import re
from functools import cached_property

from janken.check.evidence import Evidence
from janken.check.printed import Place, Printed, part_named
from janken.check.probes import EXAMPLE, Probe
from janken.guide.mistakes import WRONG_SCORINGS, WRONG_SUMS, plain_sum
from janken.guide.rounds import KINDS, PARTS
from janken.referee import OUTCOME_POINTS, score_round
from janken.rules import OUTCOMES

_ASIDE = re.compile(
    r"\b(opp|enem|el[fv]|their|them|other|rival|advers|gegner|player|time|took|elapsed|duration"
    r"|rounds\b|lines?\b|games\b|count|len|size|wins\b|draws\b|ties\b|loss|mem|expect|averag|max"
    r"|test|example|sample)"
)
_ANSWER = re.compile(r"^$|score|total|answer|result|point|sum|solution|strateg|puzzle|task|^p$")
_SOURCE_HAS_PART_2 = re.compile(r"(?i)(part|score|total|sum|solve|result|\bp)[ _]?(2|two)\b")
_LONGEST_LIST_OF_ANSWERS = 8
# How near a number comes to a part's answer. Below these, it is the count of right cells.
_RIGHT, _KNOWN_MISTAKE, _NEAR = 11, 10, 6


class Candidate:
    """One place in the output, over all the runs so far."""

    def __init__(self, place: Place, evidence: Evidence) -> None:
        self.place, self._evidence = place, evidence
        self._seen = {p: seen for p, seen in evidence.seen.items() if place in seen.places}
        self.values = {probe: printed.value(place) for probe, printed in self._seen.items()}
        self._totals = {p: v for p, v in self.values.items() if p.is_realistic and v is not None}
        example = max(self._seen.items(), key=lambda item: item[0].is_realistic)[1]
        self.position = example.places[place]
        self.number = example.numbers[self.position]
        sizes = (printed.sizes[place._replace(nth=0)] for printed in self._seen.values())
        self.in_a_log = place.label is None or max(sizes) > _LONGEST_LIST_OF_ANSWERS
        self.varies = len({value for value in self.values.values() if value is not None}) > 1
        self.is_large = any(abs(value) > len(p.rounds) / 2 for p, value in self._totals.items())

    def is_same(self, other: "Candidate") -> bool:
        shared = (
            p for p in self._seen if p in other._seen and (p.is_realistic or not self._totals)
        )
        return any(
            self._seen[probe].places[self.place] == self._seen[probe].places[other.place]
            for probe in shared
        )

    @cached_property
    def is_aside(self) -> bool:
        """Whether its label speaks of something else, and its values don't say otherwise."""
        if not _ASIDE.search(self.number.context):
            return False
        near = self.varies and self.is_large and max(self.nearness.values()) >= _NEAR
        return not near or any(map(self.is_by_product, PARTS))

    def hits(self, part: int) -> int:
        return sum(value == probe.expected(part) for probe, value in self.values.items())

    def is_right(self, part: int) -> bool:
        return self.nearness[part] == _RIGHT

    @cached_property
    def nearness(self) -> dict[int, int]:
        return {part: self._nearness(part) for part in PARTS}

    @cached_property
    def cells(self) -> list[int | None]:
        probes = self._evidence.of_one_kind(self._evidence.found.opening.form)
        values = ((self.values.get(probe), len(probe.rounds)) for probe in probes)
        return [None if value is None else value // times for value, times in values]

    @property
    def is_a_count(self) -> bool:
        """Whether it counts rounds, words or bytes."""
        return self.varies and len(set(self.cells)) == 1 and self.cells[0] in range(1, 6)

    def is_by_product(self, part: int) -> bool:
        """Whether it is something else that a right solution to this part may well print."""
        tables = [
            [score_round(kind.you(part), kind.opponent) for kind in KINDS],
            [kind.you(part).points for kind in KINDS],
            [OUTCOME_POINTS[kind.outcome(part)] for kind in KINDS],
            *([int(kind.outcome(part) == outcome) for kind in KINDS] for outcome in OUTCOMES),
        ]
        return self.is_a_count or self.cells in tables

    def _nearness(self, part: int) -> int:
        hits = {probe for probe, value in self._totals.items() if value == probe.expected(part)}
        forms = {probe.form for probe in hits}
        missed = any(probe.form in forms for probe in self._totals.keys() - hits)
        # One hit among misses may be chance.
        if len({probe.rounds for probe in hits}) > 1 or (hits and not missed and not self.in_a_log):
            return _RIGHT
        form = self._evidence.found.opening.form
        right = {kind: kind.points(part) for kind in KINDS}
        totals = [(p.tally, v) for p, v in self._totals.items() if p.form == form]
        tables = ({kind: wrong.points(kind) for kind in KINDS} for wrong in WRONG_SCORINGS[part])
        models = [
            *((plain_sum, table) for table in tables),
            *((w.total, right) for w in WRONG_SUMS),
        ]
        if totals and any(all(add(t, table) == v for t, v in totals) for add, table in models):
            return _KNOWN_MISTAKE
        if totals and all(abs(value - plain_sum(tally, right)) < 20 for tally, value in totals):
            return _KNOWN_MISTAKE
        return sum(cell == points for cell, points in zip(self.cells, right.values(), strict=True))


class Answers:
    """`places` has the place of each part that the solution answers. None stands for anywhere."""

    def __init__(self, evidence: Evidence, lone_part: int | None, name: str, source: str) -> None:
        self._evidence, self._source = evidence, source
        self.notes: list[str] = []
        places = dict.fromkeys(p for printed in evidence.seen.values() for p in printed.places)
        self._all = [Candidate(place, evidence) for place in places]
        self._chosen: dict[int, Candidate] = {}
        self._anywhere: set[int] = set()
        for part in PARTS:
            self._choose_right(part)
        if len(self._chosen) < len(PARTS):
            self._choose_wrong(lone_part or part_named(name))
        self._heed_labels(lone_part, part_named(name))
        self.places: dict[int, Place | None] = {
            part: self._chosen[part].place if part in self._chosen else None
            for part in sorted({*self._chosen, *self._anywhere})
        }

    def _choose_right(self, part: int) -> None:
        if right := [candidate for candidate in self._all if candidate.is_right(part)]:
            self._chosen[part] = max(
                right, key=lambda c: (not c.in_a_log, c.hits(part), c.place.part == part)
            )
            return
        seen = self._evidence.seen
        probes = self._evidence.realistic(self._evidence.found.opening.form)
        if all(probe in seen and seen[probe].has(probe.expected(part)) for probe in probes):
            self._anywhere.add(part)

    def _choose_wrong(self, likely_part: int | None) -> None:
        for part in PARTS:
            if part not in self._chosen and (labelled := self._labelled(part)):
                self._chosen[part] = labelled
        if not self._chosen:
            self._choose_first(likely_part)
        if len(self._chosen) == 1:
            ((part, known),) = self._chosen.items()
            if other := self._other_part(known, part):
                self._chosen[3 - part] = other
        # Where the right number is printed somewhere, only a clear rival stands against it.
        for part, rival in list(self._chosen.items()):
            clear = rival.is_large and rival.nearness[part] >= _NEAR and not rival.is_aside
            if self._anywhere and not rival.is_right(part) and not clear:
                del self._chosen[part]

    def _labelled(self, part: int) -> Candidate | None:
        choices = [c for c in self._free() if c.place.part == part and not c.is_aside]
        choices = [c for c in choices if c.varies or _ANSWER.search(c.number.context)]
        if 3 - part in self._chosen and self._chosen[3 - part].place.part == part:
            return None  # the label is that of the other part's answer
        return max(choices, key=lambda candidate: _rank(candidate, part), default=None)

    def _choose_first(self, likely_part: int | None) -> None:
        if not (free := self._free()):
            return
        best = max(free, key=lambda candidate: max(_rank(candidate, part) for part in PARTS))
        if not best.varies and any(
            other.varies for other in self._all if not other.place.on_stderr
        ):
            return
        if best.is_aside and (best.is_a_count or not best.varies):
            return
        pair = self._pair(best)
        if pair and not any(pair[1].is_by_product(part) for part in PARTS):
            self._chosen = dict(zip(PARTS, pair, strict=True))
            return
        one, two = best.nearness[1], best.nearness[2]
        if one == two and not likely_part:
            self.notes.append("its number is taken for part 1's; if it is part 2's, give --part 2")
        clear = abs(one - two) > 1 and max(one, two) >= _NEAR
        self._chosen[likely_part if likely_part and not clear else 1 + (two > one)] = best

    def _other_part(self, known: Candidate, part: int) -> Candidate | None:
        """A wrong answer with no label, beside a known answer to the other part."""
        other = 3 - part
        free = [c for c in self._free() if not c.is_aside and not c.is_by_product(part)]
        near = [
            candidate
            for candidate in free
            if candidate.nearness[other] >= max(_NEAR, candidate.nearness[part] + 1)
            and not candidate.is_right(part)
            and candidate.varies
            and (candidate.is_large or not candidate.in_a_log)
        ]
        if near:
            return max(near, key=lambda candidate: _rank(candidate, other))
        pair = self._pair(known)
        if not pair or pair[part - 1] is not known or pair[other - 1] not in free:
            return None
        if pair[other - 1].is_right(part) and not _SOURCE_HAS_PART_2.search(self._source):
            self.notes.append(f"it prints part {part}'s answer twice")
            return None
        return pair[other - 1]

    def _pair(self, known: Candidate) -> list[Candidate] | None:
        """This number and one other in their order, if just these two look like answers."""
        others = [
            candidate
            for candidate in self._free()
            if not (candidate.in_a_log or candidate.is_aside or candidate.is_same(known))
            and candidate.place.nth >= 0
            and (
                candidate.place.label == known.place.label
                or _ANSWER.search(candidate.number.context)
            )
            and not candidate.is_a_count
        ]
        if len(others) != 1 or known.in_a_log:
            return None
        return sorted([known, *others], key=lambda candidate: candidate.position)

    def _heed_labels(self, lone_part: int | None, part_in_name: int | None) -> None:
        """A right answer may still be given for the wrong part, or only in a log of the rounds."""
        for part, chosen in list(self._chosen.items()):
            if chosen.in_a_log and chosen.is_right(part):
                labelled = self._labelled(part)
                rivals = [c for c in self._free() if c.is_large and c.position > chosen.position]
                twice = [2 * kind.points(part) for kind in KINDS]
                final = next((rival for rival in rivals if rival.cells == twice), None)
                if labelled and not labelled.in_a_log and labelled.is_large:
                    final = labelled
                self._chosen[part] = final or chosen
        labels = {part: chosen.place.part for part, chosen in self._chosen.items()}
        if labels == {1: 2, 2: 1}:
            self._chosen = {1: self._chosen[2], 2: self._chosen[1]}
        elif len(labels) == 1 and not self._anywhere:
            ((part, label),) = labels.items()
            # People turn part 1's program into part 2's and leave the label, but not the reverse.
            claimed = label or part_in_name
            nearness = self._chosen[part].nearness
            is_part_2 = (claimed == 2 and part_in_name != 1) or nearness[2] > nearness[1] + 1
            meant = lone_part or (2 if is_part_2 else part)
            self._chosen = {meant: self._chosen[part]}
            if claimed and claimed != meant and not lone_part:
                self.notes.append(f"what it calls part {claimed} is checked as part {meant}")

    def _free(self) -> list[Candidate]:
        """The numbers that could be a wrong answer, and are not taken."""
        taken = self._chosen.values()
        return [c for c in self._suspects if not any(c.is_same(other) for other in taken)]

    @cached_property
    def _suspects(self) -> list[Candidate]:
        evidence = self._evidence
        opening = evidence.found.opening
        again = evidence.afresh(opening).get(opening)
        guides = {EXAMPLE, *(guide.rounds for guide in evidence.found.guides)}
        others = {Probe(rounds, opening.form).expected(part) for rounds in guides for part in PARTS}
        anything_varies = any(c.varies for c in self._all if not c.place.on_stderr)
        only_stderr = not any(not c.place.on_stderr and c.varies for c in self._all)

        def is_suspect(c: Candidate) -> bool:
            if c.place.on_stderr and not (only_stderr and c.varies and _ends_well(c, evidence)):
                return False
            if c.in_a_log and c.place.nth not in (-1, -2):
                return False
            if again and not _is_steady(c.place, again, evidence.seen[opening]):
                return bool(c.place.part and c.is_large and _ANSWER.search(c.number.context))
            if c.varies or not anything_varies:
                return True
            # A constant beside numbers that vary is an answer to another guide, or no answer.
            if c.number.value is None:
                return not c.number.text[-1].isdigit()
            alone = all(
                o.varies for o in self._all if o.place.part and o.place.part != c.place.part
            )
            return c.number.value == 0 or bool(
                c.place.part and alone and c.number.value not in others
            )

        return list(filter(is_suspect, self._all))


def _rank(candidate: Candidate, part: int) -> tuple[int, ...]:
    return (
        candidate.varies and not candidate.is_aside,
        not candidate.in_a_log,
        candidate.is_large,
        not any(map(candidate.is_by_product, PARTS)),
        candidate.nearness[part],
        bool(_ANSWER.search(candidate.number.context)),
        candidate.position,
        candidate.place.nth >= 0,
    )


def _is_steady(place: Place, one: Printed, other: Printed) -> bool:
    first, second = one.at(place), other.at(place)
    return (first and first.text) == (second and second.text)


def _ends_well(candidate: Candidate, evidence: Evidence) -> bool:
    return not any(evidence.seen[probe].run.status for probe in candidate.values)
