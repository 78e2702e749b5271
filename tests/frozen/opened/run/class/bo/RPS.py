import random


def player(prev_play):
    return random.choice(open("letters").read().split())
