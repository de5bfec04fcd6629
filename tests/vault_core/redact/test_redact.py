import inspect
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import secrets
from vault_core.redact import labels, redact, swearing, values, without_credentials
from vault_core.redact.pattern import Patterns
from vault_core.transcript import shell


def table(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if line and not line.startswith("# ")]


CAUGHT = table("caught.txt")
SURVIVING = table("surviving.txt")
MARKED = re.compile("(?s)⟦(.*?)⟧")
seeds = st.integers(0, 10**6)


def filled(case, seed=0):
    made = {
        "PASSWORD": secrets.password(seed),
        "NOISE": secrets.noise(32, seed=seed),
        "HEX": secrets.noise(32, secrets.HEX, seed),
        "AWS": secrets.aws_secret(seed),
        "WORDS": "ripple lunar copper anchor velvet orbit maple salad tunnel fossil garden whisper",
    }
    return MARKED.sub(lambda mark: re.sub("|".join(made), lambda name: made[name[0]], mark[1]), case)


def reshaped(text):
    """What drafting may do to text that has been redacted."""
    yield text
    yield " ".join(text.split())
    yield f"`{text}`"
    yield text.replace("[", "\\[")
    yield re.sub(r"([\[\]<*_])", r"\\\1", text)
    yield from re.split(r"(?<=[.!?。])\s+|\n", text)
    for cut in range(len(text)):
        yield text[:cut]
        yield f"- {text[:cut]}…\n- Open the PR"


def false_alarms(text):
    return [shape for shape in reshaped(text) if redact(shape) != shape]


@pytest.mark.parametrize("module", [labels, values, swearing, shell])
def test_a_file_of_patterns_holds_exactly_those_that_are_used(module):
    [(name, patterns)] = [entry for entry in vars(module).items() if isinstance(entry[1], Patterns)]
    used = re.findall(rf"{name}\.(?:sources\[')?(\w+)", inspect.getsource(module))
    assert set(used) == set(patterns.sources)
    assert all(getattr(patterns, each).pattern for each in used)


def test_a_secret_goes_and_the_rest_stays():
    assert [redact(filled(case)) for case in CAUGHT] == [MARKED.sub("[redacted]", case) for case in CAUGHT]


def test_redacted_text_raises_no_alarm_however_it_is_reshaped():
    assert [alarm for case in CAUGHT for alarm in false_alarms(redact(filled(case)))] == []


def test_harmless_text_survives_however_it_is_reshaped():
    assert [alarm for case in SURVIVING for alarm in false_alarms(case)] == []


@pytest.mark.parametrize("vendor", secrets.vendor_tokens())
@pytest.mark.parametrize("context", ["{}", "use {} now.", "キーは{}です", '"x\\n{}"', "a={}&b=c", "(`{}`)"])
def test_a_vendor_token_needs_no_label(vendor, context):
    assert redact(context.format(secrets.vendor_tokens()[vendor])) == context.format("[redacted]")


def test_an_aws_secret_is_known_by_the_id_before_it():
    assert redact(f"ann,{secrets.aws_key()},{secrets.aws_secret()}") == "ann,[redacted],[redacted]"


@pytest.mark.parametrize("kind", ["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n", "\\\\n", " ", "\n    ", "\n> ", '\\n" +\n"'])
def test_a_private_key_goes_whole(kind, line_end):
    key = secrets.private_key(kind=kind).replace("\n", line_end)
    assert redact(f"Use {key} to deploy") == "Use [redacted] to deploy"


def test_a_private_key_with_headers_goes_whole():
    key = secrets.private_key().replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n", 1)
    assert redact(key) == "[redacted]"


def test_a_truncated_private_key_goes_and_the_words_after_it_stay():
    assert redact(secrets.private_key()[:200] + "\nWhy does this fail?") == "[redacted]\nWhy does this fail?"


def test_a_private_key_without_its_first_line_goes():
    assert redact("It ends with: " + secrets.private_key().split("\n", 2)[2]) == "It ends with: [redacted]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <private>b\nc</private> d", "a [private] d"),
        ("a <PRIVATE>b</Private > d", "a [private] d"),
        ("a <private>b <private>c</private> d</private> e", "a [private] e"),
        ("<private>a</private> b <private>c</private>", "[private] b [private]"),
        ("a <private>b\n\nc", "a [private]"),
        ('a <private reason="pay">b</private>', "a [private]"),
        ("a </private> b <privateer>", "a </private> b <privateer>"),
        ("password: <private>x</private>", "password: [private]"),
        ("a `<private>b</private>` c", "a `[private]` c"),
        ("```\nname = '<private>Ann</private>'\n```", "```\nname = '[private]'\n```"),
        ("a `<private>` b </private> c", "a `[private] c"),
        ("a `<private>Ann Lee` b", "a `[private]"),
        ("```\n<private>\nAnn Lee\n``` b", "```\n[private]"),
        ("<private>a `</private>` b</private> c", "[private] c"),
    ],
)
def test_private_tags_hide_what_they_hold(text, expected):
    assert redact(text) == expected
    assert false_alarms(expected) == []


@pytest.mark.parametrize(
    "mention",
    [
        "Document the `<private>` tag.",
        "Wrap it in `<private>` and `</private>`.",
        "Wrap it in `<private>...</private>` or ``<private>``.",
        "Run `grep '<private>' notes.md` or `grep <private> notes.md`.",
        "```\n# Use <private> tags to hide text\nOPEN = '<private>'\n```",
        "```html\n<private>\n```",
    ],
)
def test_a_mention_of_the_tag_in_backticks_hides_nothing(mention):
    assert redact(f"{mention} Go on.") == f"{mention} Go on."
    assert redact(f"{mention} For <private>Ann</private>.") == f"{mention} For [private]."


def test_a_note_changes_only_when_a_secret_is_typed_into_it():
    note = (
        "---\nsession_id: 550e8400-e29b-41d4-a716-446655440000\nproject: secret\nauthor: Ann Key\n"
        "branch: fix/password\ncommit: 3f2a9c1e8b7d\ntags:\n- token\ndrafted:\n- goal 1a2b3c4d\n"
        "- next_steps 0f9e8d7c\n---\n# Reset the password\n\n[[projects/secret]]\n\n## Goal\n"
        "Set the password:\n\n## Commits\n- `3f2a9c1` Hash the password\n- 8d7e6f5 Rotate the token\n"
    )
    assert redact(note) == note
    assert redact(note + "The password is hunter2\n") == note + "The password is [redacted]\n"


def test_lone_surrogates_are_kept():
    assert redact(f"\ud800 {secrets.github_token()}\udfff") == "\ud800 [redacted]\udfff"


def test_a_secret_longer_than_any_window_goes_whole():
    assert redact(f"token={secrets.noise(9000)} ok") == "token=[redacted] ok"
    assert redact(f"{secrets.jwt()}{secrets.noise(9000)} ok") == "[redacted] ok"


@given(seeds, st.text(max_size=30), st.text(max_size=30), st.sampled_from(" \n\"'`(=:、"))
def test_no_piece_of_a_token_is_left_for_a_cut_to_expose(seed, before, after, edge):
    for token in secrets.vendor_tokens(seed).values():
        result = redact(f"{before}{edge}{token}{edge}{after}")
        assert not any(token[at : at + 8] in result for at in range(len(token) - 7))


@settings(max_examples=5)
@given(seeds, st.sampled_from(SURVIVING), st.sampled_from(SURVIVING))
def test_any_generated_secret_goes_in_every_context(seed, before, after):
    for case in CAUGHT:
        note = f"{before}\n\n## Left off\n{filled(case, seed)}\n\n## Done\n{after}"
        assert MARKED.sub("[redacted]", case) in redact(note)


@given(st.lists(st.sampled_from([filled(case) for case in CAUGHT] + SURVIVING) | st.text(), max_size=8))
def test_redacting_twice_changes_nothing(parts):
    for glue in ("", " ", "\n"):
        once = redact(glue.join(parts))
        assert redact(once) == once


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://ann:hunter2@example.com/a/b.git", "https://example.com/a/b.git"),
        (f"https://{secrets.github_token()}@example.com/a/b", "https://example.com/a/b"),
        ("HTTP://ann:p@ss@example.com:8080/a", "HTTP://example.com:8080/a"),
        ("https://ann:p/ss@example.com/a", "https://example.com/a"),
        ("https://example.com/a.git?private_token=abc", "https://example.com/a.git"),
        ("ssh://git:hunter2@example.com/a", "ssh://git@example.com/a"),
        ("hg::https://ann:hunter2@example.com/a", "hg::https://example.com/a"),
    ],
)
def test_a_remote_loses_its_credentials(url, expected):
    assert without_credentials(url) == expected


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:a/b.git",
        "ssh://git@example.com:2222/a/b.git",
        "https://example.com:8443/@ann/b.git",
        "https://[::1]/a@b",
        "file:///srv/a@b.git",
        "/srv/a@b.git",
        "",
    ],
)
def test_a_remote_without_credentials_is_unchanged(url):
    assert without_credentials(url) == url
