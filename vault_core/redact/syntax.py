"""Secrets known by their place: in a URL, a command line, a cookie, a login pair or a table."""

import re
from collections.abc import Iterator

from vault_core.redact.pattern import Pattern, Span
from vault_core.redact.values import Bar, is_secret, secret_at

_USERINFO = Pattern(
    r"""(?x)://(?:
      [^\s/:@"'`<>]{0,128}+(?:@[^\s/:@]{1,64}+(?=:[^\s/@]{1,128}+@))?
      :(?!\d{1,5}[/?\#,)'\]\\])(?P<password>[^\s@"`<>]{1,2048}+
      (?:@(?![\w-]{1,64}[.:]\w|localhost)[^\s@"`<>]{0,64}+(?=@)|@[^\s@/"`<>?,]{0,64}+(?=@)){0,4})
    )@""",
    "://",
)
_TOKEN_AS_USER = Pattern(r"://([\w.~%+=-]{16,512}+)(?=(?::[^\s/@]{0,40}+)?@)", "://")
# Connection strings with no scheme: Oracle's, and those of Go's MySQL driver.
_ORACLE = Pattern(r"(?:sqlplus\s++|oracle:thin:)\w{1,64}/([^\s@]{1,128}+)@", "sqlplus", "oracle:")
_GO_DSN = Pattern(r":([^\s:]{1,128})@(?:tcp|unix)\(")
_WEBHOOK = Pattern(
    r"""(?x)://(?:
      hooks\.slack\.com/(?:services|workflows|triggers)/ | (?:\w{1,10}\.)?discord(?:app)?\.com/api/webhooks/
    | [\w-]{1,64}\.webhook\.office\.com/webhookb2/ | outlook\.office\.com/webhook/
    | hooks\.zapier\.com/hooks/catch/ | hook\.\w{1,10}\.make\.com/ | maker\.ifttt\.com/use/
    | open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/ | hc-ping\.com/
    | api\.vercel\.com/v1/integrations/deploy/ | api\.netlify\.com/build_hooks/
    | (?:[\w-]{1,40}\.){1,2}(?:infura\.io/v3|alchemy\.com/v2)/
    )([\w/@-]{12,})""",
    "://",
)
_COOKIES = Pattern(r"(?i)cookie[\"']?:?\s*+[\"'`]?(?=[\w.-]{1,64}=)", "cookie")
_COOKIE = Pattern(r"[\w.-]{1,64}=([^\s;\"'`]*+)(?:;\s*+)?")

_ARGUMENTS = r"(?:\s++[^\s|;&]{1,200}+){0,14}?\s++"
_USER = r"[\"']?[^\s:\"']{0,80}+:"
_WHO = r"[`\"'*]{0,2}(?P<user>[\w.@+-]{2,64}+)[`\"'*]{0,2}"
_LOGIN_CUES = (
    "log",
    "sign",
    "cred",
    "account",
    "user",
    "ログイン",
    "登录",
    "登入",
    "账号",
    "帳號",
    "로그인",
    "계정",
)


def _option(commands: str, option: str) -> Pattern:
    names = commands.split()
    return Pattern(rf"(?<![A-Za-z])(?:{'|'.join(names)})[\w-]{{0,12}}+{_ARGUMENTS}{option}", *names)


# Each pattern ends where the value starts.
_OPTION = Pattern(r"-(?<=\s-)-?[A-Za-z]")
_OPTION_LEADS = (
    (_option("mysql mariadb", r"-p(?!\d+:|3(?:3|30|306)?(?!\w)|rint|ath|erm|rune|\s)"), Bar.ANY),
    (_option("curl", rf"(?:-[A-Za-z]{{0,4}}[uU]|--(?:proxy-)?user)[\s=]*+{_USER}"), Bar.ANY),
    (_option("curl", r"(?:-u|--user)\s*+(?=[\w-]{16,200}+:(?!\w))"), Bar.RANDOM),
    (_option("curl", r"-b\s++[\"']?[\w.-]{1,64}="), Bar.TOKEN),
    (Pattern(rf"https?\s++(?:-a|--auth)\s++{_USER}", "http ", "https "), Bar.ANY),
    (_option("redis-cli", r"-a\s++"), Bar.WORD),
    (_option("sqlcmd mosquitto_", r"-P\s*+"), Bar.WORD),
    (_option("zip unzip", r"-P\s++"), Bar.WORD),
    (_option("ldap", r"-w\s++"), Bar.WORD),
    (_option("mongo", r"-p\s++(?![\d:]+(?!\w))"), Bar.MIXED),
    (Pattern(rf"login{_ARGUMENTS}-p\s++(?![\d:]+(?!\w))", "login"), Bar.MIXED),
    (Pattern(r"sshpass\s++-p\s*+", "sshpass"), Bar.ANY),
    (Pattern(r"htpasswd\s++-\w{0,4}b\w{0,4}(?:\s++\S{1,200}+){2}\s++", "htpasswd"), Bar.MIXED),
)
_OTHER_LEADS = (
    (Pattern(r"vault\s++login\s++", "vault"), Bar.RANDOM),
    (Pattern(r"(?i)login\(\s*+[\"'][^\"']{1,80}+[\"'],\s*+(?=[\"'])", "login("), Bar.WORD),
    (Pattern(r"bcrypt\.(?:hash|compare|check)\w{0,4}\(b?(?=[\"'])", "bcrypt."), Bar.WORD),
    (
        Pattern(
            r"(?:requirepass|masterauth|storepass|keypass)\s++",
            "requirepass",
            "masterauth",
            "storepass",
            "keypass",
        ),
        Bar.WORD,
    ),
    (Pattern(r"(?i)identified\s++(?:with\s++\w{1,40}\s++)?by\s++(?=[\"'])", "identified"), Bar.ANY),
    (Pattern(r"(?i)auth(?:\s*+=\s*+\w{0,20})?\(\s*+[\"'][^\"']{1,80}+[\"'],\s*+(?=[\"'])", "auth"), Bar.WORD),
    (Pattern(r"echo\s++(?=\S{4,200}+\s*+\|\s*+(?:sudo\s++-S|docker\s++login))", "echo"), Bar.WORD),
    (Pattern(rf"echo\s++{_USER}(?=\S{{1,200}}+\s*+\|\s*+(?:sudo\s++)?chpasswd)", "echo"), Bar.WORD),
)
_LOGIN = Pattern(
    rf"""(?xi)(?:
      (?<![a-z])(?:log(?:ged|ging|s)?[\s-]?(?:in(?:to)?|on)|sign(?:ed|ing)?[\s-]?in|cred(?:ential)?s
                 |account|user(?:name)?(?:\s?/\s?pass(?:word)?)?)
      (?:(?:\s++[^\s,;]{{1,60}}+){{0,4}}?(?:\s++(?:with|as|using|are|is|mit|con|avec|com)|:)|\*\*:|:\*\*)?\s++
    | (?:ログイン|登录|登入|账号|帳號|로그인|계정)[^\0-\x7f]{{0,6}}+:?\s*+
    ){_WHO}(?P<between>\s++/\s++|[/:])`?""",
    *_LOGIN_CUES,
)
_ADMIN = Pattern(r"(?i)(?<![\w/])(?:admin|root)\s++/\s++`?", "admin ", "root ")
_LABEL_LAST = Pattern(
    r"(?<!\S)`?(\S+)\s+(?:as(?:\s+(?:the|my|your|a))?|is\s+(?:the|my|our|your))\s+(?:\w+\s+)?$"
)
_PASSWORD = Pattern("(?i)password", "password")
_HASH = Pattern(r"(?!abc|123)[0-9a-f]+")
_TABLE = Pattern(r"(?m)^(\|.*)\n[ |:-]++\n((?:\|.*\n?)+)")
_COLUMN = Pattern(r"(?i)\W*(?:password|secret|token|api key|パスワード|密码|비밀번호)\W*")


def in_urls(text: str, folded: str) -> Iterator[Span]:
    if "@" in text:
        for match in (*_ORACLE.matches(text, folded), *(_GO_DSN.regex.finditer(text) if "(" in text else ())):
            if is_secret(match[1], Bar.ANY, quoted=True):
                yield match.span(1)
        for match in _USERINFO.matches(text, folded):
            if is_secret(match["password"], Bar.ANY, quoted=True):
                yield match.span("password")
        for match in _TOKEN_AS_USER.matches(text, folded):
            if is_secret(match[1], Bar.RANDOM):
                yield match.span(1)
    for match in _WEBHOOK.matches(text, folded):
        yield match.span(1)


def in_commands(text: str, folded: str) -> Iterator[Span]:
    for lead, bar in _OPTION_LEADS + _OTHER_LEADS if _OPTION.regex.search(text) else _OTHER_LEADS:
        done = 0
        for match in lead.matches(text, folded):
            if match.end() >= done and (span := secret_at(text, match.end(), bar)):
                done = span[1]
                yield span


def in_cookies(text: str, folded: str) -> Iterator[Span]:
    at = 0
    for header in _COOKIES.matches(text, folded):
        at = max(at, header.end())
        while cookie := _COOKIE.regex.match(text, at):
            if span := secret_at(text, cookie.start(1), Bar.TOKEN):
                yield span
            at = max(cookie.end(), span[1] if span else 0)


def in_logins(text: str, folded: str) -> Iterator[Span]:
    """As in "log in with admin / S3cret!" and "use S3cret! as the password"."""
    if "/" in text or ":" in text:
        done = 0
        for match in _LOGIN.matches(text, folded):
            if match.end() < done or not _is_login(match):
                continue
            if span := secret_at(text, match.end(), Bar.MIXED):
                done = span[1]
                yield span
        for match in _ADMIN.matches(text, folded):
            if span := secret_at(text, match.end(), Bar.MIXED):
                yield span
    for label in _PASSWORD.matches(text, folded):
        word = _LABEL_LAST.regex.search(folded, max(0, label.start() - 100), label.start())
        span = word and secret_at(text, word.start(1), Bar.MIXED)
        if span and not _HASH.regex.fullmatch(text, *span):
            yield span


def _is_login(match: re.Match[str]) -> bool:
    """Without spaces, a pair may as well be a path or a host and port."""
    user = match["user"].lower()
    return (
        len(match["between"]) > 1
        or "@" in user
        or user.startswith(("admin", "root", "demo", "testuser", "guest"))
    )


def in_tables(text: str, folded: str) -> Iterator[Span]:
    """The cells of a markdown table under a heading such as Password."""
    if "|\n|" not in text:
        return
    for table in _TABLE.regex.finditer(text):
        headings = table[1].split("|")
        columns = {
            n: name for n, name in enumerate(headings) if len(name) < 60 and _COLUMN.regex.fullmatch(name)
        }
        if not columns:
            continue
        at = table.start(2)
        for row in table[2].split("\n"):
            for n, cell in enumerate(row.split("|")):
                if n in columns:
                    bar = Bar.RANDOM if "token" in columns[n].lower() else Bar.MIXED
                    value = cell.strip(" `*")
                    if is_secret(value, bar):
                        start = at + cell.index(value)
                        yield start, start + len(value)
                at += len(cell) + 1
