"""Writes a typed referee for a rule set, as Python or TypeScript source."""

from janken.codegen.python import python_source
from janken.codegen.typescript import typescript_source

__all__ = ["python_source", "typescript_source"]
