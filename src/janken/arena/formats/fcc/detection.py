"""Tells freeCodeCamp's format."""

import ast
from collections.abc import Sequence

from janken.arena.formats.outline import Fit, Function, Outline, parameters, required


def fit(outline: Outline) -> Fit:
    player = outline.definition("player")
    if player is None:
        return Fit.NOT
    if isinstance(player, Function):
        if outline.is_helper("player") and not takes_last_play(parameters(player)):
            return Fit.LIKELY if outline.has_letters else Fit.POSSIBLE
        if takes_last_play(parameters(player)) and not outline.is_helper("player"):
            return Fit.SURE
        can_be_called = required(player) <= 1 and (parameters(player) or player.args.vararg)
        return Fit.LIKELY if can_be_called else Fit.POSSIBLE
    if isinstance(player, ast.ImportFrom | ast.Name):
        return Fit.LIKELY
    could_be_a_function = isinstance(player, ast.Call | ast.Attribute)
    return Fit.LIKELY if could_be_a_function and outline.has_letters else Fit.POSSIBLE


def fit_of_member(name: str, outline: Outline) -> Fit:
    function = outline.definition(name)
    if isinstance(function, Function) and takes_last_play(parameters(function)):
        return Fit.SURE
    if name == "player":
        return Fit.LIKELY
    is_typical = isinstance(function, Function) and fit(outline) == Fit.SURE
    return Fit.LIKELY if is_typical else Fit.NOT


def takes_last_play(names: Sequence[str]) -> bool:
    return bool(names) and names[0].lstrip("_").startswith("prev")
