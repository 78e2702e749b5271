"""The log of a run, from which it resumes. docs/tournaments.md has the format.

`contents` reads one and `file` adds to it. `review` finds whether its players are still the same,
by their `identity` and by playing them. `version_1` has what is particular to the first format.
"""
