import random

FAVOURITE = int(open("../data/m.txt").read())
WEIGHT = int(open("weight.txt").read())


def agent(observation, configuration):
    return random.choice([0, 1, 2, *[FAVOURITE] * WEIGHT])
