def agent():
    return 2
