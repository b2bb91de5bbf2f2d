"""Digests of what decides an output: data, settings, source code and library versions."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from hypper.files import file_digest
from hypper.study.config.building import canonical, split_path

_DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "yaml": "PyYAML",
    "arff": "liac-arff",
}
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def digest(value: Any) -> str:
    """Return a short digest of plain data."""
    return hashlib.sha256(canonical(value).encode()).hexdigest()[:16]


@cache
def code_digest(*paths: str) -> str:
    """Digest the modules behind some import paths and all that they import, without running any.

    hypper's and the user's modules count by their source, less comments and docstrings.
    Installed libraries count by their version.
    """
    return _digest_modules([split_path(path)[:2] for path in paths])


@cache
def script_digest(script: Path) -> str:
    """Digest a rule's script and all that it imports."""
    source, imported = _read_source(script, script.stem, "")
    return digest([source, _digest_modules([(script.parent, name) for name in imported])])


def _digest_modules(queue: list[tuple[Path, str]]) -> str:
    found: dict[str, str] = {}
    while queue:
        folder, module = queue.pop()
        if module not in found:
            found[module], imported = _inspect(folder, module)
            queue += [(folder, name) for name in imported]
    return digest(sorted(set(found.values()) - {""}))


@cache
def version(package: str) -> str:
    """Return the version of the distribution that provides an import name."""
    try:
        return metadata.version(_DISTRIBUTIONS.get(package, package))
    except metadata.PackageNotFoundError:
        providers = metadata.packages_distributions().get(package, [])
        return " ".join(map(metadata.version, providers))


@cache
def _inspect(folder: Path, module: str) -> tuple[str, list[str]]:
    """Return what identifies a module, and the names that it imports."""
    package = module.partition(".")[0]
    spec = None if package in sys.stdlib_module_names else _find(folder, package)
    if spec is None:
        return "", []
    if package != "hypper" and _is_installed(spec) and version(package):
        return f"{package} {version(package)}", []
    spec = _find(folder, module)
    if spec is None or not str(spec.origin).endswith(".py"):
        return "", []
    return _read_source(Path(str(spec.origin)), module, spec.parent or "")


@cache
def _find(folder: Path, module: str) -> ModuleSpec | None:
    parent = module.rpartition(".")[0]
    if not parent:
        return find_spec(module) or PathFinder.find_spec(module, [str(folder.resolve())])
    above = _find(folder, parent)
    if above is None or not above.submodule_search_locations:
        return None
    return PathFinder.find_spec(module, list(above.submodule_search_locations))


def _is_installed(spec: ModuleSpec) -> bool:
    place = Path(spec.origin or next(iter(spec.submodule_search_locations or [""])))
    return "site-packages" in place.parts or place.is_relative_to(sysconfig.get_path("purelib"))


@cache
def _read_source(file: Path, module: str, package: str) -> tuple[str, list[str]]:
    # A package that loads its names lazily lists them in a stub.
    stub = file.with_suffix(".pyi")
    try:
        tree = ast.parse((stub if stub.is_file() else file).read_bytes())
    except SyntaxError:
        return file_digest(file), []  # The import that follows reports it.
    imported: list[str] = []
    for node in _statements(tree):
        imported += _imports(node, package)
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            node.body[0] = ast.Pass()
    return digest([module, ast.unparse(tree), _templates(file.parent, module)]), imported


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a tree without its expressions, which hold no import and are most of it."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _statements(child)


def _templates(folder: Path, module: str) -> list[str]:
    own = module.startswith("hypper.")
    return [file_digest(path) for path in sorted(folder.glob("templates/*"))] if own else []


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and (package or not node.level):
        base = resolve_name("." * node.level + (node.module or ""), package)
        yield base
        yield from (f"{base}.{alias.name}" for alias in node.names)
