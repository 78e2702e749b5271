"""The page and its JSON API: a thin layer on janken's public names. It needs the extra `web`."""

from janken.web.server import serve

__all__ = ["serve"]
