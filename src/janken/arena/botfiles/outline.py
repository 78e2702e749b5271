"""What a Python file defines and uses, read from its syntax tree."""

import ast
from collections.abc import Iterator
from functools import cached_property

Function = ast.FunctionDef | ast.Lambda


class Outline:
    """`names` has each global name, in the order that they are first set, with its last value."""

    def __init__(self, tree: ast.Module | ast.ClassDef) -> None:
        self._tree = tree
        self._top = list(in_scope(tree))
        self.names: dict[str, ast.AST] = {}
        for node in self._top:
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name):
                    self.names[name] = node
                case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                    self.names |= {(a.asname or a.name).partition(".")[0]: node for a in aliases}
                case ast.Assign([ast.Name(name), *_], ast.Name(other)) if other in self.names:
                    self.names[name] = self.names[other]
                case ast.Assign([ast.Name(name), *_], value):
                    self.names[name] = value
                case ast.Name(name, ast.Store()):
                    self.names.setdefault(name, node)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self._tree))

    @cached_property
    def called(self) -> set[str]:
        """The names that the file itself calls."""
        functions = (node.func for node in self.nodes if isinstance(node, ast.Call))
        return {function.id for function in functions if isinstance(function, ast.Name)}

    @cached_property
    def imports(self) -> tuple[str, ...]:
        modules = {a.name for node in self._top if isinstance(node, ast.Import) for a in node.names}
        modules |= {n.module for n in self._top if isinstance(n, ast.ImportFrom) and n.module}
        return tuple(sorted(modules))

    @cached_property
    def classes(self) -> dict[str, dict[str, ast.AST]]:
        """What each class defines, or inherits from a class in the same file."""
        classes: dict[str, dict[str, ast.AST]] = {}
        for node in self._top:
            if isinstance(node, ast.ClassDef):
                members = Outline(node).names
                for base in node.bases:
                    members = classes.get(ast.unparse(base), {}) | members
                classes[node.name] = members
        return classes


def in_scope(scope: ast.AST) -> Iterator[ast.AST]:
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
