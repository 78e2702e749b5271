"""Tells janken's format, and finds the class to play."""

import ast

from janken.arena.formats.outline import Fit, Outline, parameters


def fit(outline: Outline) -> Fit:
    found = players(outline)
    if any(_takes_rules_and_rng(outline.methods(name).get("__init__")) for name in found):
        return Fit.SURE
    return Fit.LIKELY if found else Fit.NOT


def fit_of_member(name: str, outline: Outline) -> Fit:
    definition = outline.definition(name)
    if isinstance(definition, ast.ClassDef):
        return Fit.SURE if _is_player(definition.name, outline) else Fit.LIKELY
    if isinstance(definition, ast.FunctionDef | ast.Lambda):
        return Fit.SURE if parameters(definition)[:2] == ["rules", "rng"] else Fit.NOT
    return fit(outline) or Fit.POSSIBLE


def players(outline: Outline) -> list[str]:
    """The classes that could play, less those that are only there to be inherited from."""
    classes = [node for node in outline.top if isinstance(node, ast.ClassDef)]
    bases = {ast.unparse(base) for node in classes for base in node.bases}
    found = [name for name in dict.fromkeys(c.name for c in classes) if _is_player(name, outline)]
    return [name for name in found if name not in bases] or found


def _is_player(name: str, outline: Outline) -> bool:
    return outline.methods(name).keys() >= {"throw", "observe"}


def _takes_rules_and_rng(init: ast.AST | None) -> bool:
    if not isinstance(init, ast.FunctionDef):
        return False
    return len(parameters(init)[1:]) >= 2 or init.args.vararg is not None
