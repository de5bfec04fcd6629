"""Tokens that give themselves away by their shape, with no label.

Lengths are lower bounds: vendors lengthen their tokens, and people paste half of one.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from vault_core.redact.pattern import Pattern, Span
from vault_core.redact.values import Bar, is_secret

_ALNUM = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/=]"
_HEX = "[0-9a-f]"

# Vendor, prefixes, what follows.
_SURE = (
    ("Anthropic", "sk-ant-", rf"[a-z]{{3,6}}\d\d-{_URLSAFE}{{8,}}|{_URLSAFE}{{24,}}"),
    ("OpenAI", "sk-proj- sk-svcacct- sk-admin- sk-None-", f"{_URLSAFE}{{20,}}"),
    ("OpenAI, DeepSeek, OpenRouter", "sk- sk-or-v1-", f"{_ALNUM}{{20,}}"),
    ("GitHub", "ghp_ gho_ ghu_ ghs_ ghr_", f"{_ALNUM}{{16,}}"),
    ("GitHub", "github_pat_", r"\d\w{15,}|[A-Za-z0-9]{20}\w*"),
    ("GitLab", "glpat-", rf"{_URLSAFE}{{16,}}(?:\.\w\w\.\w+)?"),
    ("AWS", "AKIA ASIA ABIA ACCA", "[A-Z0-9]{16,}"),
    ("AWS", "ABSK bedrock-api-key- IQoJb3JpZ2lu FwoGZXIvYXdz", f"{_BASE64}{{40,}}"),
    ("Google", "AIza GOCSPX-", f"{_URLSAFE}{{24,}}"),
    ("Google", "ya29. 1//0 AQ.Ab", r"[\w.-]{29,}[\w-]"),
    ("Slack", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", rf"\d{_URLSAFE}{{9,}}"),
    ("Stripe, Clerk", "sk_live_ sk_test_ rk_live_ rk_test_", f"{_ALNUM}{{10,}}"),
    ("Stripe, Svix", "whsec_", f"{_BASE64}{{20,}}"),
    ("npm, Hugging Face, Groq, Replicate", "npm_ hf_ api_org_ gsk_ r8_", f"{_ALNUM}{{30,}}"),
    ("xAI, Perplexity, Cerebras, Firecrawl", "xai- pplx- csk- fc-", f"{_ALNUM}{{32,}}"),
    ("PyPI", "pypi-AgE", f"{_URLSAFE}{{20,}}"),
    ("SendGrid", "SG.", rf"{_URLSAFE}{{16,40}}\.{_URLSAFE}{{16,}}"),
    ("Twilio, Mailgun, Databricks", "SK AC key- dapi", f"{_HEX}{{32,}}"),
    ("DigitalOcean", "dop_v1_ doo_v1_ dor_v1_", f"{_HEX}{{32,}}"),
    ("Shopify", "shpat_ shpca_ shppa_ shpss_", f"{_ALNUM}{{32,}}"),
    ("Supabase, RubyGems, Pulumi, Buildkite", "sbp_ rubygems_ pul- bkua_", f"{_HEX}{{32,}}"),
    ("Linear, Notion, SonarQube, Netlify", "lin_api_ ntn_ secret_ squ_ sqp_ nfp_", f"{_ALNUM}{{36,}}"),
    ("Artifactory", "AKCp cmVmdGtuOj", f"{_ALNUM}{{40,}}"),
    ("Atlassian", "ATATT3 ATCTT3", r"[\w=-]{30,}"),
    ("Sentry, Grafana, 1Password", "sntrys_ sntryu_ glc_ glsa_ ops_eyJ", r"[\w+/=]{32,}"),
    ("Fly.io", "fm2_ fm1r_ fo1_", r"[\w+/=-]{40,}"),
    ("Doppler", "dp.pt. dp.st. dp.sa. dp.ct.", r"[\w.-]{39,}\w"),
    ("age", "AGE-SECRET-KEY-1", "[A-Z0-9]{20,}"),
    ("JWT", "eyJ", rf"{_URLSAFE}{{8,1000}}+(?:\.{_URLSAFE}*){{0,3}}\.{_URLSAFE}+"),
    ("A PEM file in base64", "LS0tLS1CRUdJTi", f"{_BASE64}{{40,}}"),
    ("An OpenSSH key's body", "b3BlbnNzaC1rZXktdjE", f"{_BASE64}*"),
)
# Ordinary names start with these too, so the rest must be noise.
_LIKELY = (
    ("Generic", "sk- sk_", f"{_URLSAFE}{{24,}}"),
    (
        "Docker, Supabase, PlanetScale",
        "dckr_pat_ dckr_oat_ sb_secret_ pscale_tkn_ pscale_pw_",
        f"{_URLSAFE}{{20,}}",
    ),
    ("Vault", "hvs. hvb. hvr.", f"{_URLSAFE}{{24,}}"),
    ("Tailscale, Postman, New Relic, Brevo", "tskey- PMAK- NRAK- xkeysib-", f"{_URLSAFE}{{24,}}"),
    ("LangSmith, Pinecone, Tavily, NVIDIA", "lsv2_ pcsk_ tvly- nvapi-", f"{_URLSAFE}{{24,}}"),
    ("Figma, Heroku, CircleCI, Render", "figd_ HRKU- CCIPAT_ rnd_", f"{_URLSAFE}{{24,}}"),
    ("Vercel, Neon, PostHog, HubSpot", "vcp_ vck_ napi_ phx_ pat-na1- pat-eu1-", f"{_URLSAFE}{{24,}}"),
    ("Resend", "re_", f"{_ALNUM}{{8}}_{_ALNUM}{{20,}}"),
    ("Meta, Square", "EAA", f"{_ALNUM}{{60,}}"),
    ("Slack", "xoxd-", r"[\w%+/=-]{30,}"),
)
_PREFIX = Pattern(
    "|".join(sorted({re.escape(p) for row in _SURE + _LIKELY for p in row[1].split()}, reverse=True))
)
_SHAPES: dict[str, list[tuple[str, Pattern, bool]]] = {}
for _row in _SURE + _LIKELY:
    _rest = Pattern(f"(?a){_row[2]}")
    for _prefix in _row[1].split():
        _SHAPES.setdefault(_prefix[:2], []).append((_prefix, _rest, _row in _SURE))

# The telling part is in the middle. Each comes with a text that it must hold.
_INFIXED = (
    ("Telegram", ":AA", Pattern(r"(?<!\d)\d{8,12}:AA[\w-]{30,}")),
    ("Azure AD", "Q~", Pattern(r"[\w~.-]{3}\dQ~[\w~.-]{30,}")),
    ("Azure", "JQQJ99", Pattern(rf"{_ALNUM}{{52}}JQQJ99{_ALNUM}{{18,}}")),
    ("Terraform", ".atlasv1.", Pattern(rf"{_ALNUM}{{14}}\.atlasv1\.[\w=-]{{30,}}")),
    ("Airtable", "pat", Pattern(rf"pat{_ALNUM}{{14}}\.{_HEX}{{40,}}")),
    ("bcrypt", "$2", Pattern(r"\$2[aby]\$\d\d\$[\w./]{53,}")),
)
# detect-secrets takes longer to load than a note takes to write, so each of its detectors waits for a sign.
_LIBRARY = (
    ("gitlab_token", "GitLabTokenDetector", r"gl(?:dt|ft|soat|rt|cbt|imt|ptt|agent|oas)-|GR1348941"),
    ("discord", "DiscordBotTokenDetector", r"\.[\w-]{6}\.[\w-]{27}"),
    ("mailchimp", "MailchimpDetector", r"-us\d"),
    ("square_oauth", "SquareOAuthDetector", r"sq0csp-"),
    ("telegram_token", "TelegramBotTokenDetector", r":(?<=\d{8}:)[\w-]{35}"),
)
_LIBRARY_SIGN = Pattern("|".join(f"({sign})" for _, _, sign in _LIBRARY))

_MASK = bytes(ord("x" if chr(byte).isalnum() or chr(byte) in "_.+/=:~$%-" else " ") for byte in range(256))
_SHORTEST = b"x" * 18
_TAIL = Pattern(f"{_URLSAFE}*")
_AWS_SECRET = Pattern(r"(?s).{1,60}?(?<![\w+/])([A-Za-z0-9+/]{40,})")
_LONGEST_MISS = 4096


def vendor_tokens(text: str, folded: str) -> Iterator[Span]:
    # One byte for each character: runs long enough to be a token are then found by a plain search.
    mask = text.encode("ascii", "replace").translate(_MASK) + b" "
    stop = 0
    while (at := mask.find(_SHORTEST, stop)) >= 0:
        stop = mask.index(b" ", at)
        yield from _prefixed(text, at, stop)
        if stop - at >= 28:
            for start, end in _unprefixed(text[at:stop]):
                yield at + start, at + end


def _prefixed(text: str, at: int, stop: int) -> Iterator[Span]:
    while found := _PREFIX.regex.search(text, at, stop):
        start = found.start()
        end = _token_end(text, start, stop) if _starts_word(text, start, found[0]) else None
        at = end or start + 1
        if end:
            yield start, end
            secret = _AWS_SECRET.regex.match(text, end) if found[0] in ("AKIA", "ASIA") else None
            if secret and not secret[1].islower() and is_secret(secret[1], Bar.RANDOM):
                yield secret.span(1)


def _starts_word(text: str, start: int, prefix: str) -> bool:
    before = text[max(0, start - 3) : start]
    if not (before[-1:].isalnum() and before[-1].isascii()):
        return True
    is_escape = before[-2:-1] == "\\" or before[:1] == "%"
    return is_escape or prefix.startswith(("ghp_", "github_", "sk-ant-", "sk-proj-", "xox", "glpat-"))


def _token_end(text: str, start: int, stop: int) -> int | None:
    for prefix, rest, is_sure in _SHAPES[text[start : start + 2]]:
        if not text.startswith(prefix, start):
            continue
        at = start + len(prefix)
        # Judged on a bounded piece, so that a miss cannot be scanned again from every prefix in it.
        match = rest.regex.match(text, at, min(stop, at + _LONGEST_MISS))
        if match and (is_sure or is_secret(match[0][:64], Bar.RANDOM)):
            whole = rest.regex.match(text, at, stop) or match
            return _with_tail(text, whole.end())
    return None


def _with_tail(text: str, end: int) -> int:
    tail = _TAIL.regex.match(text, end)
    return tail.end() if tail else end


def _unprefixed(run: str) -> Iterator[Span]:
    for _, sign, shape in _INFIXED:
        if sign in run:
            yield from (match.span() for match in shape.regex.finditer(run))
    for index in {sign.lastindex for sign in _LIBRARY_SIGN.regex.finditer(run) if sign.lastindex}:
        for shape_of_theirs in _detector(*_LIBRARY[index - 1][:2]):
            end = 0
            for match in shape_of_theirs.finditer(run):
                if match.end() > end and is_secret(match[0], Bar.RANDOM):
                    end = _with_tail(run, match.end())
                    yield match.start(), end


@cache
def _detector(module: str, name: str) -> list[re.Pattern[str]]:
    """Only a detector's patterns are used, so nothing is ever sent away to be verified."""
    return list(getattr(import_module(f"detect_secrets.plugins.{module}"), name).denylist)
