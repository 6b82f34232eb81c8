"""Runs a Python program with a counter before each line, which is far cheaper than tracing.

As with gcov, a loop's line counts once for each turn and once more for its start.
"""

from __future__ import annotations

import ast
import atexit
import builtins
import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType

counters: dict[str, list[int]] = {}


def hit(counter: list[int], line: int) -> bool:
    counter[line] += 1
    return True


class Instrumenter(ast.NodeVisitor):
    def __init__(self, counter: str) -> None:
        self.counter = counter

    def step(self, line: int) -> ast.stmt:
        return ast.parse(f"{self.counter}[{line}] += 1").body[0]

    def test(self, line: int) -> ast.expr:
        return ast.parse(f"pctool_hit({self.counter}, {line})", mode="eval").body

    def generic_visit(self, node: ast.AST) -> None:
        super().generic_visit(node)
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, self.test(node.target.lineno))
        elif isinstance(node, ast.Lambda):
            node.body = ast.BoolOp(ast.And(), [self.test(node.lineno), node.body])
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if block and isinstance(block, list):
                block[:] = self.counted(block, node, field)

    def counted(self, block: list[ast.stmt], owner: ast.AST, field: str) -> list[ast.stmt]:
        header = getattr(owner, "lineno", 0)
        repeats = field == "body" and type(owner) in (ast.For, ast.While)
        result = [self.step(header)] if repeats else []
        line = 0 if isinstance(owner, ast.FunctionDef) else header
        for statement in block:
            if statement.lineno != line and not must_come_first(statement):
                line = statement.lineno
                result.append(self.step(line))
            result.append(statement)
        return result


def must_come_first(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def instrument(path: str, name: str) -> CodeType:
    with open(path, "rb") as file:
        source = file.read()
    counter = f"pctool_counter_{len(counters)}"
    setattr(builtins, counter, counters.setdefault(name, [0] * (source.count(b"\n") + 2)))
    tree = ast.parse(source, path)
    Instrumenter(counter).visit(tree)
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def main(entry: str, names: list[str], report: str) -> None:
    root, report = os.path.dirname(os.path.abspath(__file__)), os.path.abspath(report)
    own = {os.path.join(root, name): name for name in names}
    plain_code, plain_exit = SourceFileLoader.get_code, os._exit

    def get_code(loader: SourceFileLoader, module: str) -> CodeType | None:
        if loader.path in own:
            return instrument(loader.path, own[loader.path])
        return plain_code(loader, module)

    def save() -> None:
        with open(report, "w", encoding="utf-8") as file:
            for name, counts in counters.items():
                file.writelines(f"{line} {n} {name}\n" for line, n in enumerate(counts) if n)

    def save_and_exit(status: int) -> None:
        save()
        plain_exit(status)

    for owner, name, value in (
        (SourceFileLoader, "get_code", get_code),
        (os, "_exit", save_and_exit),
        (builtins, "pctool_hit", hit),
    ):
        setattr(owner, name, value)
    atexit.register(save)
    path = os.path.join(root, entry)
    sys.argv[0], sys.path[0] = path, os.path.dirname(path)
    program = ModuleType("__main__")
    program.__file__ = path
    vars(builtins)["pctool_driver"], sys.modules["__main__"] = sys.modules["__main__"], program
    exec(instrument(path, entry), vars(program))
