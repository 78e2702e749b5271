"""A guide's totals, their explanation, and what is wrong with the user's own number."""

import io

from janken import Guide
from janken.web.limits import Fields


def score(body: bytes, name: str, got: str | None) -> Fields:
    guide = Guide.read(io.BytesIO(body), name=name)
    explanations = map(guide.explain, (1, 2))
    return {
        "rounds": guide.rounds,
        "part1": guide.part1,
        "part2": guide.part2,
        "notices": guide.notices,
        "parts": [
            each._asdict() | {"rows": [row._asdict() for row in each.rows]} for each in explanations
        ],
        "diagnosis": guide.diagnose(got).sentences if got else [],
    }
