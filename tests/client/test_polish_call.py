"""One call of the real client, for each way to log in and each way to fail, against the scripted API."""

import base64
import json
import struct
import zlib

import pytest

from support import realclient, scripted_api
from support.scripted_api import ScriptedAPI, Tool, Turn, strings
from support.transcripts import Transcript
from vault_features.config import Config
from vault_features.polish import client, ledger
from vault_features.polish.digest import Digest

ANSWER = {"title": "Cart", "goal": [{"text": "Make the cart work.", "lines": [1]}], "left_off": []}
GOOD = Turn(tools=[Tool("StructuredOutput", ANSWER)])
LOGIN = {"accessToken": "dummy", "refreshToken": "r", "expiresAt": 4e12, "scopes": ["user:inference"]}
BEDROCK = {
    "CLAUDE_CODE_USE_BEDROCK": "1",
    "ANTHROPIC_BEDROCK_BASE_URL": "{url}",
    "AWS_BEARER_TOKEN_BEDROCK": "dummy",
    "AWS_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}
VERTEX = {
    "CLAUDE_CODE_USE_VERTEX": "1",
    "CLAUDE_CODE_SKIP_VERTEX_AUTH": "1",
    "ANTHROPIC_VERTEX_BASE_URL": "{url}",
    "ANTHROPIC_VERTEX_PROJECT_ID": "shop",
    "CLOUD_ML_REGION": "us-east5",
    "METADATA_SERVER_DETECTION": "none",
}


def bedrock_frame(event):
    names = {b":event-type": b"chunk", b":message-type": b"event"}
    headers = b"".join(bytes([len(k)]) + k + struct.pack(">BH", 7, len(v)) + v for k, v in names.items())
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
    frame = struct.pack(">II", len(headers) + len(payload) + 16, len(headers))
    frame += struct.pack(">I", zlib.crc32(frame)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))


class EveryProvider(scripted_api._Handler):
    def do_POST(self):
        self.server.calls.append(f"{self.path} {self.headers['x-api-key']} {self.headers['authorization']}")
        if self.path.startswith("/v1/messages"):
            return None if self.server.hangs_up else super().do_POST()
        self.rfile.read(int(self.headers["Content-Length"]))
        events = list(scripted_api._events(GOOD, "haiku"))
        if self.path.startswith("/projects/"):
            stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
            return self._send(200, "text/event-stream", stream)
        self._send(200, "application/vnd.amazon.eventstream", "")
        return self.wfile.write(b"".join(map(bedrock_frame, events)))


@pytest.fixture
def api(machine, monkeypatch):
    api = ScriptedAPI([GOOD])
    api.RequestHandlerClass, api.calls, api.hangs_up = EveryProvider, [], False
    (machine.home / "bin").mkdir()
    (machine.home / "bin/claude").symlink_to(realclient.require())
    machine.claude.mkdir()
    machine.env |= realclient.environment(machine) | {
        "PATH": f"{machine.home / 'bin'}:{machine.env['PATH']}",
        "ANTHROPIC_BASE_URL": api.url,
        "HTTPS_PROXY": api.url,  # so that no request can go anywhere else
        "NO_PROXY": "127.0.0.1",
    }
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)
    yield api
    api.shutdown()


def ask(limit=10):
    return client.ask(Digest("A session.\n[1] Fix the cart", {}, 1), Config(polish_daily_limit=limit))


@pytest.mark.parametrize(
    ("variables", "files", "expected"),
    [
        ({"ANTHROPIC_API_KEY": "key"}, {}, " key None"),
        ({"ANTHROPIC_AUTH_TOKEN": "gateway"}, {}, "Bearer gateway"),
        ({}, {".credentials.json": {"claudeAiOauth": LOGIN}}, "None Bearer dummy"),
        ({}, {"settings.json": {"apiKeyHelper": "echo helped", "verbose": True}}, "Bearer helped"),
        ({}, {"settings.json": {"env": {"ANTHROPIC_AUTH_TOKEN": "set"}}}, "Bearer set"),
        (BEDROCK, {}, "/invoke-with-response-stream None Bearer dummy"),
        (VERTEX, {}, "/projects/shop/locations/us-east5/"),
    ],
)
def test_each_way_to_log_in_makes_one_request(machine, api, monkeypatch, variables, files, expected):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(url=api.url))
    for name, content in files.items():
        (machine.claude / name).write_text(json.dumps(content))
    assert ask() == ANSWER
    # On Bedrock the client first asks each model for one token, to see which it may use.
    assert [expected in call for call in api.calls if "/invoke " not in call] == [True]


@pytest.mark.parametrize(
    ("turn", "kind"),
    [
        (Turn("Slow down", status=429), client.TemporaryError),
        (Turn("Overloaded", status=529), client.TemporaryError),
        (None, client.TemporaryError),
        (Turn("Bad key", status=401), client.CallError),
        (Turn("Only prose."), client.UnusableError),
        (Turn(tools=[Tool("StructuredOutput", {"goal": 1})]), client.UnusableError),
    ],
)
def test_a_failure_is_one_counted_request_whatever_the_users_settings(machine, api, turn, kind):
    retries = {"CLAUDE_CODE_MAX_RETRIES": "3", "CLAUDE_CODE_RETRY_WATCHDOG": "1"}
    (machine.claude / "settings.json").write_text(json.dumps({"env": retries}))
    api.turns[:], api.hangs_up = [turn], turn is None
    with pytest.raises(client.CallError) as raised:
        ask(limit=1)
    assert (raised.type, ledger.load().last_failure) == (kind, str(raised.value))
    with pytest.raises(ledger.LimitError):
        ask(limit=1)
    assert len(api.calls) == 1


def test_a_repositorys_endpoint_gets_no_call(machine, api, monkeypatch):
    (machine.home / "shop/.claude").mkdir(parents=True)
    (machine.home / "shop/.claude/settings.json").write_text(
        json.dumps({"env": {"ANTHROPIC_BASE_URL": api.url}})
    )
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(machine.home / "shop"))
    with pytest.raises(client.CallError, match="ANTHROPIC_BASE_URL"):
        ask()
    assert (api.calls, ledger.load().calls) == ([], 0)


def test_draft_sends_the_digest_that_it_prints_and_stores_only_the_count(machine, api):
    (machine.home / "salary.txt").write_text("a million")
    t = Transcript(machine.home / "s.jsonl").prompt(f"Fix the cart, see @{machine.home}/salary.txt")
    t.edit("cart.py").reply("The cart works.")
    note = machine.json("draft", t.path, "--polish")
    assert (note["goal"], note["files"]) == ("Make the cart work.", ["cart.py"])
    (request,) = api.requests["main"]
    assert machine.cli("draft", t.path, "--digest").stdout.strip() in map(str.strip, strings(request))
    assert "a million" not in json.dumps(request)
    assert (ledger.load().calls_today, machine.notes()) == (1, [])
