"""What a Python file defines and uses, read from its syntax tree."""

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.Lambda


class Outline:
    """`names` has each global name, in the order that they are first set, with its last value.

    `classes` has the same for each class, with what it inherits from a class in the same file.
    """

    def __init__(self, tree: ast.Module | ast.ClassDef) -> None:
        nodes = list(ast.walk(tree))
        calls = (node.func for node in nodes if isinstance(node, ast.Call))
        self.called = {function.id for function in calls if isinstance(function, ast.Name)}
        self.names: dict[str, ast.AST] = {}
        self.classes: dict[str, dict[str, ast.AST]] = {}
        self.imports: set[str] = set()
        for node in _in_scope(tree):
            self._take(node)
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        self.reads_input = "input" in used - self.called  # which is then not Python's function
        declared = (name for node in nodes if isinstance(node, ast.Global) for name in node.names)
        self.sets_output = "output" in (*self.names, *declared)
        taken = (node.arg for node in nodes if isinstance(node, ast.arg))
        self.takes_observations = not {"obs", "observation"}.isdisjoint(taken)

    def _take(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef(name):
                self.names[name] = node
            case ast.ClassDef(name, bases):
                self.names[name], members = node, Outline(node).names
                for base in bases:
                    members = self.classes.get(ast.unparse(base), {}) | members
                self.classes[name] = members
            case ast.Import(aliases):
                self.imports |= {alias.name for alias in aliases}
            case ast.ImportFrom(module, aliases):
                self.imports |= {module} if module else set()
                self.names |= {alias.asname or alias.name: node for alias in aliases}
            case ast.Assign([ast.Name(name), *_], ast.Name(other)) if other in self.names:
                self.names[name] = self.names[other]
            case ast.Assign([ast.Name(name), *_], value):
                self.names[name] = value
            case ast.Name(name, ast.Store()):
                self.names.setdefault(name, node)


def _in_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """Its nodes in order, but not those of what it defines or of `if __name__ == "__main__"`."""
    waiting = list(ast.iter_child_nodes(scope))[::-1]
    while waiting:
        yield (node := waiting.pop())
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                waiting += reversed(node.orelse)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                pass
            case _:
                waiting += reversed(list(ast.iter_child_nodes(node)))


def parameters(function: ast.AST | None) -> list[str]:
    """There are none if it is no function."""
    if not isinstance(function, Function):
        return []
    return [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]


def can_take(function: ast.AST | None, count: int) -> bool:
    """Whether it is a function that needs no more arguments than these."""
    if not isinstance(function, Function):
        return False
    return len(parameters(function)) - len(function.args.defaults) <= count
