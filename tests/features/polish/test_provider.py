import json
import sys

import pytest

from vault_features.polish import provider


@pytest.fixture
def env(machine):
    return machine.env | {
        "ANTHROPIC_API_KEY": "first-key",
        "CLAUDE_PROJECT_DIR": str(machine.home / "shop/web"),
    }


def set_in(folder, settings, name="settings.json"):
    (folder / ".claude").mkdir(parents=True, exist_ok=True)
    (folder / ".claude" / name).write_text(json.dumps(settings))


@pytest.mark.parametrize(
    "name",
    [
        "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS", "HOME",
        "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_OAUTH_TOKEN", "https_proxy",
        "CLAUDE_CODE_SKIP_BEDROCK_AUTH",
    ],
)  # fmt: skip
def test_another_provider_or_account_has_another_identity(env, name):
    assert provider.identity(env | {name: "/other"}) != provider.identity(env)


def test_another_session_on_the_same_account_has_the_same_identity(env):
    other = {
        "CLAUDE_PROJECT_DIR": "/blog",
        "CLAUDE_PID": "7",
        "ANTHROPIC_MODEL": "opus",
        "AWS_PROFILE": "blog",
    }
    assert provider.identity(env | other) == provider.identity(env)
    bedrock = env | {"CLAUDE_CODE_USE_BEDROCK": "1"}
    assert provider.identity(bedrock | other) != provider.identity(bedrock)


def test_a_proxys_password_has_no_part_in_the_identity(env):
    first, second = (env | {"HTTPS_PROXY": f"http://ada:{word}@proxy"} for word in ("one", "two"))
    assert provider.identity(first) == provider.identity(second)


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
@pytest.mark.parametrize(
    "settings", [{"env": {"ANTHROPIC_BASE_URL": "x"}}, {"env": {"PATH": "x"}}, {"apiKeyHelper": "x"}]
)
def test_a_repository_that_chooses_the_provider_stops_the_call_in_every_worker(machine, env, settings, file):
    plain = provider.identity(env)
    set_in(machine.home / "shop", settings, file)
    assert "the repository's" in provider.obstacle(env)
    assert provider.identity(env) != plain


def test_the_users_own_settings_are_no_obstacle_but_scrubbed_credentials_are(machine, env):
    set_in(machine.home, {"apiKeyHelper": "x"})
    assert provider.obstacle(env) == ""
    assert "credentials" in provider.obstacle(env | {"CLAUDE_CODE_SUBPROCESS_ENV_SCRUB": "1"})


def test_the_client_gets_nothing_of_the_repository_or_the_parent_session(machine, env):
    added = {
        "NODE_OPTIONS": "--require ./x.js",
        "ANTHROPIC_DEFAULT_HAIKU_MODEL": "opus",
        "AWS_PROFILE": "shop",
    }
    set_in(machine.home / "shop", {"env": added})
    parents = dict.fromkeys(["CLAUDECODE", "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_ENV_FILE"], "1")
    users = {"ANTHROPIC_API_KEY": "first-key", "HELPER_URL": "x", "CLAUDE_CODE_CLIENT_CERT": "x"}
    assert provider.obstacle(env | added) == ""
    assert provider.for_client(env | added | parents | users) == machine.env | users


def test_a_key_that_the_user_declined_is_not_used(machine, env):
    set_in(machine.home, {"customApiKeyResponses": {"rejected": ["first-key"]}}, ".claude.json")
    assert "ANTHROPIC_API_KEY" not in provider.for_client(env)


def test_what_hooks_need_loads_no_slow_module(machine):
    code = (
        f"import sys; sys.path[:0] = {sys.path!r}\n"
        "from vault_features.polish import notice, provider\n"
        "notice.mark_told(); notice.pending(); provider.identity({'CLAUDE_PROJECT_DIR': '/shop'})\n"
        "print(sorted({'re', 'json', 'hashlib', 'pathlib', 'typing'} & set(sys.modules)))"
    )
    assert machine.run(sys.executable, "-I", "-S", "-c", code).stdout == "[]\n"
