"""What a project's own files say about it: manifests, README and CLAUDE.md. All of it is redacted."""

import json
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from vault_core.base import files, folders, plaintext
from vault_core.brief import text as texts
from vault_core.notes import document as documents
from vault_core.notes import markdown
from vault_core.redact import plain, redact
from vault_features.migration import lists
from vault_features.project_page import About
from vault_installer import claude_md

_MAX_BYTES, _MAX_CHARS, _MAX_ITEMS = 1 << 20, 400, 30

# The dependencies that say what kind of project it is, by package name.
_NOTABLE = {
    "typescript": "TypeScript", "next": "Next.js", "react": "React", "react-native": "React Native",
    "vue": "Vue", "nuxt": "Nuxt", "svelte": "Svelte", "astro": "Astro", "@angular/core": "Angular",
    "express": "Express", "fastify": "Fastify", "hono": "Hono", "@nestjs/core": "NestJS",
    "electron": "Electron", "vite": "Vite", "tailwindcss": "Tailwind CSS", "prisma": "Prisma",
    "@prisma/client": "Prisma", "drizzle-orm": "Drizzle", "@supabase/supabase-js": "Supabase",
    "mongoose": "MongoDB", "pg": "PostgreSQL", "redis": "Redis", "stripe": "Stripe",
    "django": "Django", "flask": "Flask", "fastapi": "FastAPI", "sqlalchemy": "SQLAlchemy",
    "pydantic": "Pydantic", "celery": "Celery", "torch": "PyTorch", "pandas": "pandas",
    "tokio": "Tokio", "axum": "Axum", "actix-web": "Actix Web", "tauri": "Tauri", "bevy": "Bevy",
    "gin-gonic/gin": "Gin", "labstack/echo": "Echo", "spf13/cobra": "Cobra",
}  # fmt: skip
_OTHER_STACKS = {
    "tsconfig.json": "TypeScript", "requirements.txt": "Python", "setup.py": "Python", "Gemfile": "Ruby",
    "composer.json": "PHP", "pom.xml": "Maven", "build.gradle": "Gradle", "build.gradle.kts": "Gradle",
    "mix.exs": "Elixir", "Package.swift": "Swift", "pubspec.yaml": "Dart", "CMakeLists.txt": "CMake",
}  # fmt: skip
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_UNDERLINED = re.compile(r"^([^\s#*-][^\n]*)\n(?:={3,}|-{3,}|~{3,})[ \t]*$", re.MULTILINE)
_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\][(\[][^)\]\n]{0,500}[)\]]")
_LINK = re.compile(r"\[([^\]\n]{0,200})\][(\[][^)\]\n]{0,500}[)\]]")
_HTML = re.compile(r"<h\d[^>]{0,200}>.{0,500}?</h\d>|</?[a-zA-Z][^<>]{0,500}>", re.DOTALL)


@dataclass
class _Manifest:
    name: object = ""
    description: object = ""
    dependencies: list[str] = field(default_factory=list)


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _packages(*tables: object) -> list[str]:
    """The names in tables of dependencies, or in lists of requirements."""
    entries = (str(entry) for table in tables if isinstance(table, dict | list) for entry in table)
    return [re.split(r"[^\w@/.-]", entry.strip().lower())[0] for entry in entries]


def _node(text: str) -> _Manifest:
    data = json.loads(text)
    packages = _packages(_at(data, "dependencies"), _at(data, "devDependencies"))
    return _Manifest(_at(data, "name"), _at(data, "description"), packages)


def _python(text: str) -> _Manifest:
    data = tomllib.loads(text)
    table = _at(data, "project") or _at(data, "tool", "poetry")
    return _Manifest(_at(table, "name"), _at(table, "description"), _packages(_at(table, "dependencies")))


def _rust(text: str) -> _Manifest:
    data = tomllib.loads(text)
    table = _at(data, "package") or _at(data, "workspace", "package")
    packages = _packages(_at(data, "dependencies"), _at(data, "workspace", "dependencies"))
    return _Manifest(_at(table, "name"), _at(table, "description"), packages)


def _go(text: str) -> _Manifest:
    module = re.search(r'^\s*module\s+"?([^\s"]+?)(?:/v\d+)?"?(?:\s|$)', text, re.MULTILINE)
    packages = re.findall(r"github\.com/([\w.-]+/[\w.-]+)(?!.*// indirect)", text)
    return _Manifest(module and os.path.basename(module[1]), "", packages)


_MANIFESTS: dict[str, tuple[str, Callable[[str], _Manifest]]] = {
    "package.json": ("Node.js", _node),
    "pyproject.toml": ("Python", _python),
    "Cargo.toml": ("Rust", _rust),
    "go.mod": ("Go", _go),
}


def _read(path: str, faults: list[str]) -> str:
    if not os.path.isfile(path):
        return ""
    data = files.read(path, _MAX_BYTES) or b""
    if b"\0" in data:
        faults.append(f"{folders.with_tilde(path)} is not UTF-8")
        return ""
    return files.decode(data)


def _markdown(path: str, faults: list[str]) -> str:
    return _COMMENT.sub("", plain.cleaned(_read(path, faults)))


def _from_manifests(folder: str, faults: list[str]) -> About:
    manifests, stack = [], []
    for name, (language, parse) in _MANIFESTS.items():
        if text := _read(path := os.path.join(folder, name), faults):
            stack.append(language)
            try:
                manifests.append(parse(text))
            except (ValueError, RecursionError) as error:
                faults.append(f"{folders.with_tilde(path)} is not valid: {redact(str(error))}")
    stack += [label for name, label in _OTHER_STACKS.items() if os.path.exists(os.path.join(folder, name))]
    used = {package for manifest in manifests for package in manifest.dependencies}
    about: About = {"stack": stack + [label for package, label in _NOTABLE.items() if package in used]}
    for key in ("name", "description"):
        values = (getattr(manifest, key) for manifest in manifests)
        about[key] = next((plain.cleaned(value) for value in values if value and isinstance(value, str)), "")
    return about


def _from_readme(folder: str, faults: list[str]) -> About:
    """Its first paragraph of prose, past the title, the logo and the badges."""
    names = [name for name in files.names(folder) if re.fullmatch(r"(?i)readme(\.(md|rst|txt))?", name)]
    text = _markdown(os.path.join(folder, names[0]), faults) if names else ""
    lines = documents.split_front(text)[1][:20_000].split("\n")
    code = plaintext.fenced(lines)
    text = _UNDERLINED.sub("", "\n".join("" if number in code else line for number, line in enumerate(lines)))
    text = _LINK.sub(r"\1", _IMAGE.sub("", _HTML.sub("", text)))
    for paragraph in re.split(r"\n\s*\n", re.sub(r"(?m)^ {0,3}(#.*|> ?)", "", text)):
        words = markdown.unescape(" ".join(paragraph.split())).strip("*_")
        is_navigation = len(re.findall(r" [|·•] ", words)) > 1
        if len(words) >= 12 and not is_navigation and not words.startswith(("-", "|", "..", "[", "=", " ")):
            return {"description": words}
    return {}


def _from_claude_md(folder: str, faults: list[str]) -> About:
    text = _UNDERLINED.sub(r"## \1", _markdown(claude_md.path_in(folder), faults))
    document = documents.parse(f"# Title\n{text}")  # so that a first heading counts as a section
    goals = [section for section in document.sections if section.key == "goal"]
    goals.sort(key=lambda section: "current" not in section.heading.lower())
    return {
        "goal": " ".join(markdown.items(goals[0].body)) if goals else "",
        "description": " ".join(markdown.items(document.body("description"))),
        "stack": lists.names(document.body("stack")),
        "constraints": markdown.items(document.body("constraints")),
    }


def _line(text: str) -> str:
    return texts.shorten(" ".join(text.split()), _MAX_CHARS)


def detect(folder: str) -> tuple[About, list[str]]:
    """What was found, and the files that could not be read. What a person told Claude comes first."""
    about: About = {}
    faults: list[str] = []
    for source in (_from_claude_md, _from_manifests, _from_readme):
        for key, value in source(folder, faults).items():
            tidy = (
                _line(value) if isinstance(value, str) else [*dict.fromkeys(map(_line, value))][:_MAX_ITEMS]
            )
            if tidy:
                about.setdefault(key, tidy)
    return about, faults
