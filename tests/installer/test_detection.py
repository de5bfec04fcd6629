import pytest

from support import secrets
from vault_installer.detection import detect

README = """\
<h1 align="center">The Tea Shop Project</h1>
<p><img src="logo.png"></p>

[![Build status](https://example.com/b.svg)](https://example.com/ci)

[Docs](d) | [Changelog](c) | [Chat](x)

> A **shop** for [tea](https://example.com),
> by the gram.

Later words that are not it.
"""
CLAUDE_MD = """\
# Current goal:
<!-- keep this short -->
Launch payments

TECH STACK
----------
Go, Postgres (Neon, pooled)

## DO NOT DO
* Store cards
* Use `eval`
"""


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "package.json",
            '{"name": "shop", "description": "Tea", "devDependencies": {"typescript": "5", "left-pad": "1"}}',
            {"name": "shop", "description": "Tea", "stack": ["Node.js", "TypeScript"]},
        ),
        ("package.json", '{"name": 7, "dependencies": null}', {"stack": ["Node.js"]}),
        (
            "pyproject.toml",
            '[project]\nname = "shop"\ndependencies = ["Django>=5", "celery[redis]"]',
            {"name": "shop", "stack": ["Python", "Django", "Celery"]},
        ),
        (
            "pyproject.toml",
            '[tool.poetry]\ndescription = "Tea"\n[tool.poetry.dependencies]\nflask = "3"',
            {"description": "Tea", "stack": ["Python", "Flask"]},
        ),
        (
            "Cargo.toml",
            '[package]\nname = "shop"\ndescription.workspace = true\n[dependencies]\naxum = "0.7"',
            {"name": "shop", "stack": ["Rust", "Axum"]},
        ),
        (
            "go.mod",
            "module example.com/acme/shop/v2\nrequire github.com/gin-gonic/gin v1.9.0\n",
            {"name": "shop", "stack": ["Go", "Gin"]},
        ),
        ("README.md", README, {"description": "A shop for tea, by the gram."}),
        (
            "readme.rst",
            "The Tea Shop Project\n=====\n\nA shop for tea.\n",
            {"description": "A shop for tea."},
        ),
        (
            "CLAUDE.md",
            CLAUDE_MD,
            {
                "goal": "Launch payments",
                "stack": ["Go", "Postgres (Neon, pooled)"],
                "constraints": ["Store cards", "Use `eval`"],
            },
        ),
    ],
)
@pytest.mark.parametrize("on_windows", [False, True])
def test_each_kind_of_file_is_read(shop, name, text, expected, on_windows):
    (shop / name).write_bytes(("\ufeff" + text.replace("\n", "\r\n") if on_windows else text).encode())
    assert detect(str(shop)) == (expected, [])


def test_files_that_cannot_be_read_are_named_and_the_rest_is_used(shop):
    (shop / "package.json").write_text('{"name": ')
    (shop / "CLAUDE.md").write_text(CLAUDE_MD, encoding="utf-16")
    (shop / "README.md").write_text(README)
    about, (first, second) = detect(str(shop))
    assert about == {"stack": ["Node.js"], "description": "A shop for tea, by the gram."}
    assert "CLAUDE.md is not UTF-8" in first
    assert "package.json is not valid" in second


def test_secrets_are_redacted_before_anything_is_cut(shop):
    token = secrets.github_token()
    (shop / "package.json").write_text(f'{{"description": "{"tea " * 96}{token}"}}')
    (shop / "CLAUDE.md").write_text("## Do Not Do\n- Tell <private>Grace\n- or Alan</private>\n")
    about, _ = detect(str(shop))
    assert about["description"].endswith("tea [redacted]")
    assert about["constraints"] == ["Tell [private]"]
