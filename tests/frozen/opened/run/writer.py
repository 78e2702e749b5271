def player(prev_play):
    with open("last.txt", "w") as file:
        file.write(prev_play or "R")
    with open("last.txt") as file:
        return file.read()
