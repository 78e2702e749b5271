import random

SIGNS = [int(sign) for sign in open("signs.txt").read().split()]


def agent(observation):
    return random.choice(SIGNS)
