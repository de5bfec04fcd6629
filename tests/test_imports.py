"""Each package imports only those before it, and there is no cycle, not even inside a function."""

import ast
import graphlib
import sys
from pathlib import Path

PACKAGES = Path(__file__).parent.parent / ".packages"
STANDARD_LIBRARY_ONLY = ["vault_core.base", "vault_core.state", "vault_core.scope", "vault_core.brief"]
ORDER = [
    *STANDARD_LIBRARY_ONLY,
    "vault_core.locks",
    "vault_core.redact",
    "vault_core.transcript",
    "vault_core.notes",
    "vault_core.draft",
    "vault_core.sync",
    "vault_core.session",
    "vault_core.api",
    "vault_features",
    "vault_installer",
    "vault_commands",
    "vault_hooks",
]


def imports():
    """For each of our modules, the modules that it imports."""
    paths = {
        ".".join((package.name, *path.relative_to(package).with_suffix("").parts)).removesuffix(
            ".__init__"
        ): path
        for package in PACKAGES.iterdir()
        for path in package.rglob("*.py")
    }
    found = {module: set() for module in paths}
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                found[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                found[module] |= {name if name in paths else node.module for name in names}
    return found


def row(module):
    return next((n for n, package in enumerate(ORDER) if f"{module}.".startswith(f"{package}.")), -1)


def test_packages_import_only_those_before_them():
    graph = imports()
    assert [module for module in graph if row(module) < 0] == ["vault_core"]
    assert [(module, other) for module in graph for other in graph[module] if row(other) > row(module)] == []


def test_hooks_need_neither_the_installer_nor_the_commands():
    used = {
        other for module, others in imports().items() if module.startswith("vault_hooks") for other in others
    }
    assert [other for other in used if other.startswith(("vault_installer", "vault_commands"))] == []


def test_the_first_four_use_the_standard_library_alone():
    first = (others for module, others in imports().items() if 0 <= row(module) < len(STANDARD_LIBRARY_ONLY))
    used = {other.partition(".")[0] for others in first for other in others}
    assert used - sys.stdlib_module_names == {"vault_core"}


def test_no_module_imports_one_that_imports_it():
    graph = imports()
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(graph)
