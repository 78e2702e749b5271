"""Tells Kaggle's format."""

import ast
import re
import sys
from collections.abc import Collection, Sequence

from janken.arena.formats.outline import Fit, Function, Outline, parameters, required, words_in

_PARAMETER = re.compile(r"_?(obs|observ\w*|conf|config|configuration)_?", re.IGNORECASE)
_FIELDS = {"lastOpponentAction", "episodeSteps", "remainingOverageTime", "signs"}
_COMPUTED = (ast.Attribute, ast.BoolOp, ast.Call, ast.IfExp, ast.Name, ast.Subscript)


def fit(outline: Outline) -> Fit:
    """By the file's last callable, which is among the last names that may be callable."""
    best = Fit.NOT
    for name in reversed(outline.names):
        definition = outline.definition(name)
        if isinstance(definition, Function | ast.ClassDef):
            best = max(best, _fit_of_last(name, definition, outline))
            break
        if _may_be_an_agent(name, definition, outline):
            best = max(best, Fit.LIKELY if "agent" in name.lower() else Fit.POSSIBLE)
    if best == Fit.SURE or not _has_an_agent(outline):
        return best
    return Fit.SURE if best and "lastOpponentAction" in outline.words else Fit.LIKELY


def fit_of_member(name: str, outline: Outline) -> Fit:
    definition = outline.definition(name)
    if isinstance(definition, ast.ClassDef):
        methods = outline.methods(definition.name)
        return Fit.SURE if "__call__" in methods and "throw" not in methods else Fit.NOT
    if isinstance(definition, Function):
        return Fit.SURE if _is_an_agent(definition) else Fit.POSSIBLE
    return fit(outline)


def is_agent(names: Sequence[str], words: Collection[object]) -> bool:
    """Whether a function with these parameters, attributes and strings takes an observation."""
    if any(_PARAMETER.fullmatch(name) for name in names[:2]):
        return True
    return bool(names) and any(field in words for field in _FIELDS)


def _fit_of_last(name: str, definition: Function | ast.ClassDef, outline: Outline) -> Fit:
    if isinstance(definition, ast.ClassDef) or required(definition) > 2:
        return Fit.POSSIBLE if getattr(definition, "decorator_list", None) else Fit.NOT
    if _is_an_agent(definition):
        if outline.words & _FIELDS or not outline.is_helper(name):
            return Fit.SURE
        return Fit.POSSIBLE if outline.has_letters else Fit.LIKELY
    is_there_to_be_called = len(parameters(definition)) == 2 and not outline.is_helper(name)
    is_last = name == [*outline.names][-1]
    return (
        Fit.LIKELY
        if "agent" in name.lower() or (is_there_to_be_called and is_last)
        else Fit.POSSIBLE
    )


def _is_an_agent(function: Function) -> bool:
    names = [name for name in parameters(function) if name != "self"]
    reads_the_step = any(
        isinstance(node, ast.Attribute) and ast.unparse(node) == f"{names[0]}.step"
        for node in ast.walk(function)
        if names
    )
    return reads_the_step or is_agent(names, words_in(function))


def _has_an_agent(outline: Outline) -> bool:
    return bool(outline.words & _FIELDS) or any(
        _PARAMETER.fullmatch(name) and name.lstrip("_").startswith("obs")
        for node in outline.everything
        if isinstance(node, Function)
        for name in parameters(node)[-2:]
        if len(parameters(node)) > 1
    )


def _may_be_an_agent(name: str, definition: ast.AST | None, outline: Outline) -> bool:
    """Whether something that is no function or class of the file's own may be callable."""
    if isinstance(definition, ast.ImportFrom):
        return not _is_standard(definition.module or "")
    if not isinstance(definition, _COMPUTED):
        return False
    has_code = any(isinstance(node, Function) for node in outline.everything)
    return has_code or "agent" in name.lower() or not all(map(_is_standard, outline.imports))


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names
