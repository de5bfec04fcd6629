"""Takes secrets out of text. docs/redaction.md says what is caught and what is not."""

from collections.abc import Iterable, Iterator

from vault_core.redact.keys import private_keys
from vault_core.redact.labels import labelled
from vault_core.redact.pattern import Pattern, Span, fold
from vault_core.redact.syntax import in_commands, in_cookies, in_logins, in_tables, in_urls
from vault_core.redact.vendors import vendor_tokens

__all__ = ["PRIVATE", "REDACTED", "redact", "without_credentials"]

REDACTED = "[redacted]"
PRIVATE = "[private]"

_FINDERS = (private_keys, vendor_tokens, labelled, in_urls, in_commands, in_cookies, in_logins, in_tables)
_TAG = Pattern(r"(?i)<(/?)private(?:\s++\w{1,30}=[^<>]{0,200}+|\s*+)>")
_REMOTE = Pattern(r"(?s)(\s*[A-Za-z][\w+.-]*://)(.*)")
_MOST_PASSES = 4


def redact(text: str) -> str:
    """Secrets become [redacted], and whatever is in <private> tags becomes [private]."""
    if "<" in text:
        text = _replace(text, _private_parts(text), PRIVATE)
    # A replacement can bring a label within reach of another value, so go on until nothing changes.
    for _ in range(_MOST_PASSES):
        folded = fold(text)
        spans = [span for find in _FINDERS for span in find(text, folded)]
        if not spans:
            break
        text = _replace(text, sorted(spans), REDACTED)
    return text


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


def _private_parts(text: str) -> Iterator[Span]:
    depth = start = 0
    for tag in _TAG.regex.finditer(text):
        if not tag[1]:
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, tag.end()
    if depth:
        yield start, len(text)


def _replace(text: str, spans: Iterable[Span], marker: str) -> str:
    """Spans come in order. Those that overlap share one marker."""
    parts: list[str] = []
    done = 0
    for start, end in spans:
        if start >= done:
            parts += text[done:start], marker
        done = max(done, end)
    return "".join(parts) + text[done:]
