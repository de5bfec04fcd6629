"""Which sentences can be quoted, and how they are made to stand alone. The only word lists are here."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import prose
from vault_core.draft.prose import Sentence

_LONGEST, _LONGEST_REQUEST = 330, 280
_GREETING = re.compile(
    r"\W*(?:hi|hello|hey|thanks|thank you|ok|okay|yes|y|no|test|ping|hola|hallo|bonjour|こんにちは|你好)"
    r"(?: there| claude)?\W*",
    re.I,
)
_FILLER = re.compile(
    r"(?:(?:perfect|great|excellent|good|nice|done|all done|ok|okay|yes|yeah|right|got it|hey|hi|thanks|ah|also"
    r"|so|now|actually|wait|well|you're right|good catch|confirmed|i see|found it)(?: claude)?"
    r"(?:[!.,:]++ | [—–-] ))++"
    r"|(?:and|but|so|also|however,|note:|\d\d?\.) |I see (?:that )?|I(?:'ve| have)? (?:successfully |also |now |just )*+(?=[a-z]{2,}[^e]ed )",
    re.I,
)
_POLITENESS = re.compile(
    r"(?:(?:ok|okay|now|so|then|also|please|pls|lets|let's|help me(?: to)?|(?:can|could|would) (?:you|we)"
    r"|I(?: want| need| would like|'d like)(?: you)? to|I think we (?:should|need to)|we (?:need|want) to),? )++",
    re.I,
)
_POINTS_BACK = re.compile(
    r"(?:this|that|these|those|it|its|they|their|both(?! `| \S+ and )|neither|either|each|same|the same|such|otherwise|instead"
    r"|then|which|or|if so|if not|the (?:former|latter|other|rest))\b|これ|それ|この|その|這|这|它",
    re.I,
)
_NARRATION = re.compile(r"(?:now,? |first,? )?(?:let me|let's|I'll|I will|I need to|I'm going to)\b", re.I)
_STEP_LABEL = re.compile(
    r"(?:(?:the )?next(?: steps?| action| up)?(?: when you're ready)?(?:[:,]| is(?: to)?) |下一步[：是]|次のステップは ?|次は)",
    re.I,
)
_OPEN = re.compile(
    r"\b(?:next|still|remaining|yet|pending|deferred|waiting|awaiting|want me|you(?:'ll)? need|(?:if|whenever) you want|say the word|ready (?:to|for)"
    r"|needs? (?:an?|to))\b|下一步|次の|尚未|待",
    re.I,
)
_ANNOUNCES = re.compile(
    r"\b(?:here|following|follows|below)\b|\b(?:to|by|with|that|it|now|is|are|was|because|so|as|when|will|includes?):$",
    re.I,
)
_ORDER = re.compile(
    r"^(?:add|fix|implement|make|create|update|remove|refactor|write|build|change|move|rename|review|check|find"
    r"|investigate|set|use|run|migrate|improve|replace|convert|analy[sz]e|explain|look)\b|[幫帮]我|[請请]|して|使用|改",
    re.I,
)
_ABOUT_GIT = re.compile(
    r"\b(?:commit(?:ted|s)?|push(?:ed)?|merged|(?=[a-f]*\d)[0-9a-f]{7,10})\b|/pull/\d|^PR\b|コミット|プッシュ|提交|推送",
    re.I | re.ASCII,
)
_REASON = re.compile(
    r"\b(?:cause[ds]?|causing|because|(?:issue|problem|bug|fix) (?:was|is)|turns out|culprit|silently|gotcha|instead"
    r"|rather than|deliberately|intentional(?:ly)?|on purpose|by design|chose|decided|decision|since|so)\b"
    r"|根因|原因|[問问][題题]|[導导]致|因[為为]|避免|而非|而不|[決决]定|ため|ので|ではなく",
    re.I,
)
_CAUSE = re.compile(
    r"(?:the )?(?:root cause|(?:problem|issue|bug|cause)(?::| was| is))|根因|原因|[問问][題题]", re.I
)
_TO_THE_USER = re.compile(r"\byour?\b|^(?:now )?(?:run|try|reload|restart)\b", re.I)
_REMOVAL = re.compile(r"\b(?:removed?|revert(?:ed)?|dropped|deleted|replaced|undid)\b|移除|削除", re.I)
_LOOSE_END = re.compile(r"\b(?:this|that|it|them|these|those)(?: and| then| issues|[,.]|$)", re.I)
_CODE_NAME = re.compile(r"`([^`]{3,})`")
_CHORE = re.compile(
    r"^(?:fixup|wip|merge|squash|style|initial commit)\b|\b(?:bump|lint|typos?|formatting|clean ?up$"
    r"|(?:address|apply|after)\b.*\b(?:review|feedback|comments|findings)|review (?:findings|pass))",
    re.I,
)
_ROUTINE = prose.terms(
    "the and are was were has have been all both everything nothing now with for its not also any these that this"
    " done complete completed finished ready fixed fixes issues changes changed files lines tasks work works working"
    " tests pass passes passed passing green clean cleanly build builds compiles lint typecheck type checks format"
    " errors tree successfully succeeds summary implementation implemented here what made full suite still good coding session"
    " 全部完成 所有修改 測試通過 测试通过 類型檢查 类型检查 任務 更新完了 已完成 都通過 都通过 個測試 个测试 全部修好 成功 都完成"
)
_STATED_CHOICE = re.compile(r"(?:(?:I|we) )?(?:chose|decided|went with|opted)\b.* because ", re.I)
_ABOUT_PEOPLE = re.compile(
    r"\b(?:[Ss]he|[Hh]e(?='| [a-z]*(?:s|ed|ver|id|oke|ot|an|ill) )|him|[Hh]is|idiots?|morons?|incompetent|clueless|careless|layoffs?"
    r"|(?:[Mm]y|[Oo]ur|[Tt]he) (?:boss|colleague|coworker|contributor|intern|new guy|wife|husband)|[Mm]y manager"
    r"|[A-Z][a-z]+ (?:broke|screwed|messed|forgot))\b|^(?i:aside|off.topic)\b"
)
_FORGE_LINK = re.compile(r"https://\S+?/(pull|issues)/(\d+)[\w/#-]*")
_MENTION = re.compile(r"(?<!\S)@(?=[\w./-]+(?:\.\w+|/)(?:[\s,.]|$))")
_RECOMMENDED = re.compile(r" ?[(（](?:Recommended|推薦|推奨|推荐)[)）]")


def is_request(prompt: str) -> bool:
    return bool(prompt) and not (len(prompt) < 40 and _GREETING.fullmatch(prompt))


def is_quotable(text: str) -> bool:
    """Remarks about people are not, and neither is a text that was cut, or would have to be."""
    is_whole = text.count("`") % 2 == 0 and text.count("(") <= text.count(")")
    return is_whole and 0 < len(text) <= _LONGEST and not _ABOUT_PEOPLE.search(text)


def standing_alone(sentence: Sentence, source: str) -> str:
    """A sentence that points back comes with the one before it, or not at all."""
    text = _without_filler(sentence.text)
    if source == "prompt":
        return _as_request(text)
    if _NARRATION.match(text) and source != "plan":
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


def gives_reason(text: str) -> bool:
    return bool(_REASON.search(text))


def tells_cause(sentence: Sentence) -> bool:
    """It says what was wrong, or goes on from a label such as "Root cause:"."""
    first = sentence
    while first.before:
        first = first.before
    labels = (sentence.text, sentence.heading, first.text if ":" in first.text[:20] else "")
    return any(map(_CAUSE.match, labels))


def addresses_user(text: str) -> bool:
    return bool(_TO_THE_USER.search(text))


def takes_back(later: str, earlier: str) -> bool:
    """The later text tells of removing something that the earlier one names."""
    return any(f"`{name}`" in later for name in _CODE_NAME.findall(earlier)) and bool(_REMOVAL.search(later))


def states_choice(text: str) -> bool:
    return bool(_STATED_CHOICE.match(text))


def has_loose_end(request: str) -> bool:
    """As in "fix this and open a PR", where only the reply before it says what is meant."""
    return bool(_LOOSE_END.search(request))


def is_order(text: str) -> bool:
    return bool(_ORDER.search(text))


def is_about_git(text: str) -> bool:
    return bool(_ABOUT_GIT.search(text))


def is_chore(subject: str) -> bool:
    return bool(_CHORE.search(subject))


def specifics(terms: frozenset[str]) -> frozenset[str]:
    """Without these, a line such as "All 12 tests pass." could be from any session."""
    return frozenset(term for term in terms - _ROUTINE if not term.isdigit())


def announces(lead_in: str) -> bool:
    """Such a sentence means nothing without the list or the code that follows it."""
    return prose.is_unspaced(lead_in) or bool(_ANNOUNCES.search(lead_in))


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
    return shorten(text[found.end() :].rstrip("? ") if found else text, _LONGEST_REQUEST)


def choice(answer: str) -> str:
    question, _, chosen = answer.partition("\n")
    return f"{question} → {_RECOMMENDED.sub('', next(prose.split(prose.plain(chosen)), ''))}"
