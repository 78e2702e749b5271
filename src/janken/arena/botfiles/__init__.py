"""From a file, a notebook or an archive to its format and its source. Nothing in it is run.

`reading` is the way in. `choosing` reads notebooks and finds the bot among several files, and
`formats` tells a file's format.
"""
