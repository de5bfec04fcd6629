"""A shorter way to modules whose place is known. Python's general search is a tenth of a hook's time.

The bytecode files are Python's usual ones. When one is missing or out of date, Python's loader takes over.
"""

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec  # as in importlib.machinery, which is slow to import
from _frozen_importlib_external import MAGIC_NUMBER, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_OURS = ("vault_core", "vault_features", "vault_hooks")
_USED_AT_EACH_TURN = ("filelock", "msgspec", "yaml")
_PACKAGES_FOLDER = os.path.dirname(os.path.dirname(__file__))
_STANDARD_FOLDER = os.path.dirname(getattr(os, "__file__", ""))


def _bytecode_path(source: str) -> str:
    folder, _, name = source.removesuffix(".py").rpartition("/")
    return f"{folder}/__pycache__/{name}.{sys.implementation.cache_tag}.pyc"


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> "Any":
        try:
            source = os.stat(self.path)
            with open(_bytecode_path(self.path), "rb", buffering=0) as file:
                data = file.read()
            # The header, by PEP 552: the version, no flags, then the source's time and size.
            numbers = int(source.st_mtime).to_bytes(4, "little") + source.st_size.to_bytes(4, "little")
            if data.startswith(MAGIC_NUMBER + bytes(4) + numbers):
                return marshal.loads(data[16:])
        except (OSError, OverflowError):
            pass
        return super().get_code(fullname)


def _folder_of(name: str, path: "Sequence[str] | None") -> str:
    """Where the module must be if it is written in Python, or nothing if Python has to search for it."""
    package = name.partition(".")[0]
    if package in _OURS:
        return path[0] if path else _PACKAGES_FOLDER
    if package in sys.stdlib_module_names:
        return path[0] if path else _STANDARD_FOLDER
    return path[0] if path and package in _USED_AT_EACH_TURN else ""


class _Finder:
    def find_spec(self, name: str, path: "Sequence[str] | None", target: object = None) -> ModuleSpec | None:
        if not (folder := _folder_of(name, path)):
            return None
        stem = f"{folder}/{name.rpartition('.')[2]}"
        is_package = not os.access(f"{stem}.py", os.F_OK)
        source = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        if is_package and not os.access(source, os.F_OK):
            return None
        spec = ModuleSpec(name, _Loader(name, source), origin=source)
        spec.has_location, spec.cached = True, _bytecode_path(source)
        spec.submodule_search_locations = [stem] if is_package else None
        return spec


def install() -> None:
    """Built-in and frozen modules still come first."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder())
