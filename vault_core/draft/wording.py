"""Which sentences can be quoted, and how they are made to stand alone. The only word lists are here."""

import re

from vault_core.draft import prose
from vault_core.draft.prose import Sentence

LONGEST = 330
_GREETING = re.compile(
    r"\W*(?:hi|hello|hey|thanks|thank you|ok|okay|yes|y|no|test|ping|hola|hallo|bonjour|こんにちは|你好)"
    r"(?: there| claude)?\W*",
    re.I,
)
_FILLER = re.compile(
    r"(?:(?:perfect|great|excellent|good|nice|done|all done|ok|okay|yes|yeah|right|got it|hey|hi|thanks|ah|also"
    r"|so|now|actually|wait|well|you're right|good catch|confirmed|i see|found it)(?: claude)?"
    r"(?:[!.,:]++ | [—–-] ))++"
    r"|(?:and|but|so|also|however,) |I(?:'ve| have)? (?:successfully |also |now |just )*+(?=[a-z]{2,}[^e]ed )",
    re.I,
)
_POLITENESS = re.compile(
    r"(?:(?:ok|okay|now|so|then|also|please|pls|lets|let's|help me(?: to)?|(?:can|could|would) (?:you|we)"
    r"|I(?: want| need| would like|'d like)(?: you)? to),? )++",
    re.I,
)
_POINTS_BACK = re.compile(
    r"(?:this|that|these|those|it|its|they|their|both|neither|either|each|same|the same|such|otherwise|instead"
    r"|then|which|or|if so|if not|the (?:former|latter|other|rest))\b|これ|それ|この|その|這|这|它",
    re.I,
)
_NARRATION = re.compile(r"(?:now,? |first,? )?(?:let me|let's|I'll|I will|I need to|I'm going to)\b", re.I)
_STEP_LABEL = re.compile(
    r"(?:(?:the )?next(?: steps?| action| up)?(?: when you're ready)?(?:[:,]| is(?: to)?) |下一步[：是]|次のステップは ?|次は)",
    re.I,
)
_OPEN = re.compile(
    r"\b(?:next|still|remain\w*|yet|pending|deferred|waiting|awaiting|want me|you(?:'ll)? (?:need|want)|ready (?:to|for)"
    r"|needs?)\b|下一步|次の|尚未|待",
    re.I,
)
_ABOUT_PEOPLE = re.compile(
    r"\b(?:he|she|him|his|hers?|(?:my|our) (?:boss|manager|colleague|coworker|teammate|wife|husband)|idiots?"
    r"|morons?|incompetent|clueless|layoffs?|the (?:contributor|intern|new guy))\b|^(?:aside|btw|off.topic)\b"
)
_FORGE_LINK = re.compile(r"https://\S+?/(pull|issues)/(\d+)[\w/#-]*")
_MENTION = re.compile(r"(?<!\S)@(?=[\w./-]+(?:\.\w+|/)(?:[\s,.]|$))")
_RECOMMENDED = re.compile(r" ?[(（](?:Recommended|推薦|推奨|推荐)[)）]")


def is_request(prompt: str) -> bool:
    return bool(prompt) and not _GREETING.fullmatch(prompt[:40])


def is_quotable(text: str) -> bool:
    """Remarks about people are not, and neither is a text that would have to be cut."""
    return 0 < len(text) <= LONGEST and not _ABOUT_PEOPLE.search(text.lower())


def standing_alone(sentence: Sentence, source: str) -> str:
    """A sentence that points back comes with the one before it, or not at all."""
    text = _without_filler(sentence.text)
    if source == "prompt":
        return _as_request(text)
    if source == "text" and _NARRATION.match(text):
        return ""
    if not _POINTS_BACK.match(text):
        return text
    before = _without_filler(sentence.before.text) if sentence.before else ""
    if prose.length(before) < 4 or _POINTS_BACK.match(before):
        return ""
    return prose.joined(before, sentence.text)


def is_step(text: str) -> bool:
    return bool(_STEP_LABEL.match(text))


def without_step_label(text: str) -> str:
    return text[found.end() :] if (found := _STEP_LABEL.match(text)) else text


def sounds_open(text: str) -> bool:
    return bool(_OPEN.search(text))


def points_back(text: str) -> bool:
    return bool(_POINTS_BACK.match(text))


def _without_filler(text: str) -> str:
    while found := _FILLER.match(text):
        text = text[found.end() :]
    return text


def _as_request(text: str) -> str:
    """From "can you please fix @a.py?" comes "fix a.py"."""
    text = _FORGE_LINK.sub(lambda link: f"{'PR' if link[1] == 'pull' else 'issue'} #{link[2]}", text)
    text = _MENTION.sub("", text)
    found = _POLITENESS.match(text)
    return text[found.end() :].rstrip("? ") if found else text


def choice(answer: str) -> str:
    question, _, chosen = answer.partition("\n")
    return f"{question} → {_RECOMMENDED.sub('', next(prose.split(prose.plain(chosen)), ''))}"
