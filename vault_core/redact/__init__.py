"""Takes secrets out of text, by patterns and word lists. It never asks a vendor whether a token is live.

It takes linear time, and a second run changes nothing. Redacted text also stays as it is after it is cut,
joined or escaped for markdown, so `redact(note) != note` finds a secret that was typed into a note. The
exceptions are a cut with no `…` inside a word after a label, and a join that puts a label beside a value.
Redacting once more settles both.

It misses:
- a secret with no known prefix, label or place, or one that is encoded, split up or not in Latin script;
- a password that reads as language or code ("the password is admin"), or that holds `&name=` or `</`;
- all but the first word of a passphrase with spaces and no quotes;
- names, postal addresses and other personal or business data.

To catch something new, add a row in data/ and a case to tests/vault_core/redact/caught.txt, or a fake token
to tests/support/secrets.py. benchmarks/redact.py measures start-up, speed and scaling on hostile input.
"""

from collections.abc import Iterable

from vault_core.redact.finding import secrets_in
from vault_core.redact.pattern import Pattern, Span
from vault_core.redact.tags import private_parts

__all__ = ["PRIVATE", "REDACTED", "redact", "take_out", "without_credentials"]

REDACTED = "[redacted]"
PRIVATE = "[private]"

_REMOTE = Pattern(r"(?s)(\s*(?:[\w+.-]+::)?[A-Za-z][\w+.-]*://)(.*)")  # It may name a remote helper.
_MOST_PASSES = 10


def redact(text: str) -> str:
    """Secrets become [redacted], and whatever is in <private> tags becomes [private]."""
    return take_out(text)[0]


def take_out(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The redacted text, and each marker with the text that it replaced."""
    taken: list[tuple[str, str]] = []
    # A replacement can bring a label within reach of another value, so go on until nothing changes.
    for _ in range(_MOST_PASSES):
        marker, spans = PRIVATE, list(private_parts(text))
        if not spans:
            marker, spans = REDACTED, secrets_in(text)
        if not spans:
            break
        taken += ((marker, text[start:end]) for start, end in spans)
        text = _replace(text, spans, marker)
    return text, taken


def without_credentials(url: str) -> str:
    """A git remote with no password or token. An ssh user name is part of the address, and stays."""
    match = _REMOTE.regex.fullmatch(url)
    if not match:
        return url
    scheme, rest = match.groups()
    authority, slash, path = rest.partition("/")
    _, colon, port = authority.rpartition("]")[2].partition(":")
    if "@" not in authority and "@" in path and colon and not port.isdigit():
        # The password holds a slash that should have been escaped.
        more, _, rest = path.partition("@")
        host, slash, path = rest.partition("/")
        authority = f"{authority}/{more}@{host}"
    userinfo, _, host = authority.rpartition("@")
    if "ssh" in scheme.lower():
        user = userinfo.partition(":")[0]
        return f"{scheme}{user}{'@' if user else ''}{host}{slash}{path}"
    return f"{scheme}{host}{slash}{path}".partition("?")[0]


def _replace(text: str, spans: Iterable[Span], marker: str) -> str:
    """Spans come in order. Those that overlap share one marker."""
    parts: list[str] = []
    done = 0
    for start, end in spans:
        if start >= done:
            parts += text[done:start], marker
        done = max(done, end)
    return "".join(parts) + text[done:]
