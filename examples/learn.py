"""Learns to beat `beat-last` by Q-learning, in janken's Gymnasium environment (extra `gym`)."""

import gymnasium
import numpy as np

EPISODES, THROWS = 30, 100
EXPLORING, LEARNING_RATE, DISCOUNT = 0.3, 0.2, 0.5

env = gymnasium.make("janken.arena.gym:Janken-v0", opponents=["beat-last"], throws=THROWS, seed=1)
rng = np.random.default_rng(1)
# What each shape is worth, after each last throw of the opponent's and of your own.
worth = np.zeros((*env.observation_space.nvec, env.action_space.n))


def episode(exploring):
    """Play one match, learn from each throw, and return the net wins."""
    seen, _ = env.reset()
    net, over = 0, False
    while not over:
        choices = worth[tuple(seen)]
        shape = rng.integers(len(choices)) if rng.random() < exploring else choices.argmax()
        seen, reward, terminated, truncated, _ = env.step(shape)
        target = reward + DISCOUNT * worth[tuple(seen)].max()
        choices[shape] += LEARNING_RATE * (target - choices[shape])
        net, over = net + reward, terminated or truncated
    return net


print(f"at random: {episode(exploring=1):+.0f} in {THROWS} throws")
for _ in range(EPISODES):
    episode(EXPLORING)
print(f"after learning: {episode(exploring=0):+.0f} in {THROWS} throws")
env.close()
