"""The logs beside this file know these by their source, which therefore must not change."""

import random

FAVOURITE = "rock"


class Biased:
    def __init__(self, rules, rng, times=2):
        self.shapes, self.rng = [*rules.shapes, *[FAVOURITE] * times], rng

    def throw(self):
        return self.rng.choice(self.shapes)

    def observe(self, opponent, you):
        pass


class Counted:
    made = 0

    def __init__(self, rules, rng):
        Counted.made += 1
        self.next = "paper"

    def throw(self):
        return self.next

    def observe(self, opponent, you):
        self.next = opponent


def agent(observation, configuration):
    return random.randrange(2)
