"""rpscontest.com's format. It expects the opponent to repeat its shape of two throws ago."""

if input == "":
    seen = "RR"
seen = (seen + input)[-2:]
output = {"R": "P", "P": "S", "S": "R"}[seen[0]]
