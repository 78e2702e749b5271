"""janken's format, with a parameter. It beats the commonest of the opponent's last few shapes."""


class Counter:
    def __init__(self, rules, rng, recall=20):
        self.rules = rules
        self.recall = recall
        self.seen = [rng.choice(rules.shapes)]

    def throw(self):
        expected = max(self.seen, key=self.seen.count)
        return (self.rules.shapes_for(expected, "win") or [expected])[0]

    def observe(self, opponent, you):
        self.seen = [*self.seen, opponent][-self.recall :]
