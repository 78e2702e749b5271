def agent(observation):
    return observation.step % 3
