"""rpscontest.com's format: a Python 2 script that reads `input` and sets `output`, once a throw."""
