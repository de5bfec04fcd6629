"""A shared note is written for colleagues: no addresses, card numbers, home folder, swearing or asides."""

import os
import re
from functools import cache

from vault_core.redact.pattern import Pattern
from vault_core.redact.words import listed

_LETTER = r"[^\W\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7a3]"
_EMAIL = Pattern(
    rf"""(?x)(?<!{_LETTER})(?!_)(?P<user>(?:{_LETTER}|[.+%-]|'(?=\w)|\\(?=[_.+-])){{1,64}}+)(?:\\?@|%40)
    (?:(?:{_LETTER}|-){{1,63}}+\\?\.){{1,8}}(?P<ending>[a-zA-Z]{{2,24}}+|рф)(?![0-9]|\.[a-zA-Z0-9])(?P<path>:[\w~/])?"""
)
_FILE_ENDINGS = "png jpg jpeg gif svg webp js ts css json service socket timer patch tgz x"
_DIGITS = Pattern(
    r"[0-9](?<![0-9A-Za-z/#-][0-9])(?<![\w][._][0-9])[0-9]*+(?:(?:[ .\xa0\u2009\u202f–-]|\\-| - |  )[0-9]++)*+"
)
# The first digits and the length that card networks use. Timestamps start with 1 or 20.
_CARD = Pattern(
    r"4\d{12}(?:\d{3}){0,2}|(?:5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:6\d|50)\d{17}"
)

# Code spans, links and words with a slash, dot or underscore inside are names, not talk.
_NAME = r"``.{1,400}?``|`[^`]*+`|\[\[[^\[\]]*+\]\]|(?<!\S)(?=\S{0,200}?(?:/\w|\w/|[^\W_]\\?[._=@][^\W_]))[!-_a-~]++"
_STARRED = (
    r"(?:mother)?f(?:\\?[*#@]){1,3}c?k(?:ing?|ed|er)?|f(?:\\?\*){3,}(?:ing|ed|g)?|fu\\?\*k(?:ing|ed)?|f['’-]ing"
    r"|(?:bull)?s(?:h\\?[*!1#]|(?:\\?\*){2})t(?:ty)?|sh(?:\\?\*){2}|s(?:\\?\*){3}|d\\?\*mn|b\\?[*!]tch|a(?:\\?\*){2}hole"
)
_UNSPACED = r"他妈的|他媽的|卧槽|傻逼|(?<![\w])妈的|クソ(?![ンー])|くそ(?![うく])|ちくしょう"
# Where leaving the word out would break the sentence, a mild one takes its place.
_MILDER = (
    (
        r"(?<=what |here )the (?:hell|heck)|(?<=why |how |who )the (?:hell|heck)|the f[u*\\]+c?k|as (?:fuck|hell|shit)",
        "",
    ),
    (
        r"for (?:fuck|f[*\\]+c?k|christ|god)['’]?s? sake|(?:holy|oh) (?:shit|crap|fuck)|(?:fucking|bloody) hell",
        "",
    ),
    (
        r"(?:fuck|damn|god ?damn) (?:it|you|off|this|me)(?=[,.!]|$)|de (?:mierda|merde|merda)|putain de|piece of (?:shit|crap)(?= \w)",
        "",
    ),
    (r"wtf(?= (?:is|are|was|does|did|do|happened))", "what"),
    (r"(?:fucked|f[u*\\]+c?ked|buggered)(?= up)", "messed"),
    (r"(?:fuck|f[u*\\]+c?k)(?= up| with)", "mess"),
    (r"fucks(?= up| with)", "messes"),
    (r"fucking(?= up\b| with\b)", "messing"),
    (r"fucked|f[u*\\]+c?ked|buggered", "broken"),
    (r"pissed(?: off)?", "annoyed"),
    (r"(?:shitty|crappy)|(?:(?<=\bis )|(?<=\bare )|(?<=\bwas ))(?:shit|crap)", "bad"),
    (r"bullshit", "nonsense"),
    (r"piece of (?:shit|crap)|clusterfuck|shitshow|fuck-?up", "mess"),
    (
        r"(?:(?<=\bthis )|(?<=\bthat )|(?<=\bthe ))(?:shit|crap|sh[*\\]+t)(?=[,.!?]|$| (?:is|in|out|up|and|for|now|to)\b)",
        "stuff",
    ),
)
_GAP = "\uffff"
_LINE = Pattern(
    r"(?s)([\s>]*+(?:(?:[-*+]|\d{1,3}[.)]|#{1,6}) ++(?:\[[ x]\] )?)?(?:\*\*[\w ]{1,30}:\*\* )?)(.*?)(\r?)"
)
_SENTENCE_END = Pattern(r"((?<=[.!?…])(?<!e\.g\.)(?<!i\.e\.) ++|(?<=[。！？]))")
_ASIDE = Pattern(
    r"""(?xi)(?:^|(?<=[,;:(—–])|(?<=\ -))[\ *_"“\\\[]{0,6}+(?:(?:and|but|oh|ok|also|btw|just|this\ is|that['’]s),?\ ){0,2}
    (?:(?:completely|totally|slightly|strictly|quick|a\ bit|kinda|an?|as\ an?|on\ an?)\ ){0,2}
    (?: (?:aside|side[ -]?note|unrelated(?:\ note)?|personal\ note|off[ -]?topic|between\ (?:us|ourselves)|confidentially
          |in\ confidence|fuera\ de\ tema|hors[ -]sujet|nebenbei)(?=[*_\\]{0,4}(?:[:,)\]]|\ ?[—–]|\ -|\ but\b|\ i\b))
      | (?:off[ -]the[ -]record(?=[*_]{0,2}[:,]|\ [—–-]|\ (?:but|i|we|my)\b)|between\ you\ and\ (?:me|i)|just\ between\ us
          |not\ for\ the\ (?:notes?|record|team)|(?:don['’]t|do\ not)\ tell\ (?:anyone|the\ team)|keep\ (?:this|it)\ between\ us
          |unter\ uns|entre\ (?:nous|nosotros|nós)|между\ нами)\b
      | ここだけの話|余談|题外话|여담 )"""
)
_BY_THE_WAY = Pattern(r"(?i)\W{0,4}(?:oh,? |and )?(?:btw|by the way)\b")
_PERSONAL = Pattern(
    r"(?i)\b(?:(?:my|our) (?:wife|husband|partner|kids?|son|daughter|mum|mom|dad|mother|father|boss|manager|doctor|dog|cat"
    r"|salary|birthday|landlord)|i(?:['’]m| am) (?:so )?(?:tired|sick|hungover|quitting|leaving|interviewing|pregnant)"
    r"|weather|weekend|lunch|vacation|holiday)\b"
)
_REQUEST = Pattern(
    r"(?i)\b(?:(?:can|could|would) you|please|fix|add|update|remove|rename|run|check|make|write|change|use|bump|tests?)\b|`"
)


def masked(text: str, home: str) -> str:
    """E-mail addresses become [e-mail], card numbers [card], and the home folder ~."""
    if "@" in text or "%40" in text:
        text = _EMAIL.regex.sub(_masked_address, text)
    text = _DIGITS.regex.sub(_masked_cards, text)
    return _home_pattern(home).sub("~", text) if home.strip("/") else text


def for_colleagues(text: str, home: str) -> str:
    """Masked, and without swearing or asides. A line that held nothing else goes, so this may return ""."""
    lines = []
    in_fence = False
    for line in masked(text, home).split("\n"):
        in_fence ^= line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2
        parts = _LINE.regex.fullmatch(line)
        if in_fence or not parts or not parts[2]:
            lines.append(line)
            continue
        bullet, said, line_end = parts.groups()
        kept = _without_asides(_without_swearing(said))
        if kept == said or any(map(str.isalnum, kept)):
            lines.append(bullet + kept + line_end)
    return masked("\n".join(lines), home) if any(lines) or not text.strip() else ""


def _masked_address(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 200) : match.start()]
    is_login = re.search(r"(?:://[^\s/]*|\b(?:ssh|scp|sftp)(?: -\w(?: \S+)?)* )\Z", before)
    if is_login or match["path"] or match["user"] == "git" or match["ending"] in _FILE_ENDINGS.split():
        return match[0]
    return "[e-mail]"


def _masked_cards(match: re.Match[str]) -> str:
    """A card may have other numbers beside it, such as its expiry date."""
    if len(match[0]) < 13:
        return match[0]
    parts = re.split(r"(\D+)", match[0])
    is_start_of_id = re.match(r"[A-Za-z]|[_-]\w", match.string[match.end() : match.end() + 2])
    last_group = len(parts) - (3 if is_start_of_id else 1)
    for first in range(0, last_group + 1, 2):
        for last in range(min(first + 8, last_group), first - 1, -2):
            groups = parts[first : last + 1 : 2]
            if _is_card(groups):
                parts[first : last + 1] = ["[card]"] + [""] * (last - first)
                break
    return "".join(parts)


def _is_card(groups: list[str]) -> bool:
    digits = "".join(groups)
    if not _CARD.regex.fullmatch(digits) or any(len(group) not in (4, 5, 6, 8) for group in groups[:-1]):
        return False
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


@cache
def _home_pattern(home: str) -> re.Pattern[str]:
    from unicodedata import normalize
    from urllib.parse import quote

    paths = {
        normalize(form, path)
        for path in (home.rstrip("/"), os.path.realpath(home))
        for form in ("NFC", "NFD")
    }
    paths |= {quote(path, errors="replace") for path in paths}
    spellings = [
        "".join(char if char.isalnum() else r"\\{0,2}" + re.escape(char) for char in path)
        for path in sorted(paths, key=len, reverse=True)
    ]
    return re.compile(
        rf"(?=[/\\])(?:(?<![A-Za-z0-9.~])|(?<=\s-[A-Za-z])|(?<=\\n))(?:{'|'.join(spellings)})(?![A-Za-z0-9]|\\?[._-]\w)"
    )


@cache
def _swearing() -> re.Pattern[str]:
    phrases = "|".join(f"({pattern})" for pattern, _ in _MILDER)
    words = "|".join(sorted(listed("swearing")))
    return re.compile(rf"(?i)({_NAME})|(?<!\w)(?<!-)(?:{phrases}|{_STARRED}|{words})(?!\w|-\w)|{_UNSPACED}")


def _milder(match: re.Match[str]) -> str:
    if match[1]:
        return match[0]
    word = _MILDER[match.lastindex - 2][1] if match.lastindex else ""
    return (word.capitalize() if match[0][0].isupper() else word) or _GAP


def _without_swearing(said: str) -> str:
    kept = _swearing().sub(_milder, said)
    if kept == said:
        return said
    kept = re.sub(rf"{_GAP}(?:[ ,]{{0,3}}{_GAP})+", _GAP, kept)
    kept = re.sub(rf"(\*\*?|_|\"){_GAP}\1|\({_GAP}\)", _GAP, kept)
    # At the start of a sentence, the word's punctuation goes with it, and the next word takes the capital.
    kept = re.sub(
        rf"(?:^|(?<=[.!?] )){_GAP}[ ,.!?:;—–-]*(\w?)",
        lambda gap: gap[1].upper() if said[0].isupper() else gap[1],
        kept,
    )
    kept = re.sub(
        rf"\b([Aa])n? {_GAP} (?=(\w))", lambda gap: gap[1] + ("n " if gap[2] in "aeio" else " "), kept
    )
    kept = re.sub(rf", {_GAP}(?=[,.!?]|$)| {_GAP}(?!\w)|{_GAP} ?", "", kept)
    return _without_swearing(kept.strip()) if len(kept) < 2000 else kept.strip()


def _without_asides(said: str) -> str:
    parts = _SENTENCE_END.regex.split(said)
    for at in range(0, len(parts), 2):
        sentence = parts[at]
        if (
            _BY_THE_WAY.regex.match(sentence)
            and _PERSONAL.regex.search(sentence)
            and not _REQUEST.regex.search(sentence)
        ):
            sentence = ""
        aside = _ASIDE.regex.search(sentence)
        if aside and sentence.count("`", 0, aside.start()) % 2 == 0:
            work = sentence[: aside.start()].rstrip(" ,;:(—–-")
            sentence = work + "." if len(work.split()) > 1 else ""
        if not sentence and parts[at]:
            parts[at + 1 : at + 2] = [""]
        parts[at] = sentence
    kept = "".join(parts)
    return said if kept == said else kept.strip()
