"""It beats what the opponent threw most often after the same last throw by both sides."""

from collections import defaultdict


class Follower:
    def __init__(self, rules, rng, recall=5):
        self.rules, self.rng, self.recall = rules, rng, recall
        self.followed = defaultdict(list)
        self.last = None

    def throw(self):
        seen = self.followed[self.last][-self.recall :] or [self.rng.choice(self.rules.shapes)]
        expected = max(seen, key=seen.count)
        return (self.rules.shapes_for(expected, "win") or [expected])[0]

    def observe(self, opponent, you):
        self.followed[self.last].append(opponent)
        self.last = opponent, you
