"""Strategy guides: bytes, then counts of equal lines, then rounds, then scores.

To learn how the puzzle is scored, read `rounds`. The rest of the package is about reading
real files quickly, and about saying what is wrong with them:

    counting -> reading (with stretches and lines) -> model -> explain, mistakes
"""
