"""Tells rpscontest's format."""

import ast

from janken.arena.formats.outline import Fit, Function, Outline, in_scope, parameters


def fit(outline: Outline) -> Fit:
    functions = [node for node in outline.everything if isinstance(node, Function)]
    if "output" not in outline.names and not _is_set_through_global(functions, outline):
        return Fit.NOT
    if _reads_input(functions, outline):
        return Fit.SURE
    ends_with_it = [*outline.names][-1:] == ["output"]
    return Fit.LIKELY if outline.has_letters or ends_with_it else Fit.POSSIBLE


def fit_of_member(name: str, outline: Outline) -> Fit:
    return Fit.NOT


def _is_set_through_global(functions: list[Function], outline: Outline) -> bool:
    """A function must have `global output`, and the script must call something."""
    return any(isinstance(node, ast.Call) for node in outline.top) and any(
        isinstance(node, ast.Global) and "output" in node.names
        for function in functions
        for node in in_scope(function)
    )


def _reads_input(functions: list[Function], outline: Outline) -> bool:
    """Whether it reads a global `input` that it has not set itself, and does not call."""
    called = {node.func for node in outline.everything if isinstance(node, ast.Call)}

    def uses(nodes: list[ast.AST]) -> list[bool]:
        names = (n for n in nodes if isinstance(n, ast.Name) and n.id == "input")
        return [isinstance(name.ctx, ast.Load) for name in names if name not in called]

    if at_the_top := uses(outline.top):
        return at_the_top[0]
    inside = [
        use for f in functions if "input" not in parameters(f) for use in uses([*in_scope(f)])
    ]
    return bool(inside) and all(inside)
