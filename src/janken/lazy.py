"""Lets a package offer names whose modules load only when the name is first used."""

import sys
from importlib import import_module


def offer(package: str, **homes: str) -> None:
    """Give a package each name in `homes`, from the module that stands beside the name."""
    namespace = vars(sys.modules[package])

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return namespace.setdefault(name, getattr(import_module(homes[name]), name))

    namespace.update(__getattr__=load, __dir__=lambda: sorted({*namespace, *homes}))
