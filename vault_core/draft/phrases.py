"""The words that rules look for. Each list is a regular expression, with commas between its choices."""

import re

from vault_core.draft import prose


def _any(choices: str) -> str:
    return "(?:" + "|".join(re.split(r",\s+", choices.strip())) + ")"


def _words(english: str, unspaced: str = "(?!)") -> re.Pattern[str]:
    return re.compile(rf"\b(?=\w){_any(english)}\b|{_any(unspaced)}", re.IGNORECASE)


# A whole prompt that asks for nothing.
_GREETINGS = """hi, hello, hey, thanks, thank you, ok, okay, yes, y, no, test, ping, continue, go on, proceed,
    hola, hallo, bonjour, こんにちは, 你好"""
GREETING = re.compile(rf"\W*{_any(_GREETINGS)}(?: there| claude)?\W*", re.IGNORECASE)

# At the start of a sentence.
_CHEERS = """perfect, great, excellent, good, nice, done, all done, ok, okay, yes, yeah, right, got it, hey,
    hi, thanks, ah, also, so, now, actually, wait, well, you're right, good catch, sorry, sry, yep,
    confirmed, i see, found it"""
FILLER = re.compile(
    rf"{_any(_CHEERS)}(?: claude)?(?:[!.,:]++ | [—–-] )"
    r"|(?:and|but|so|also|however,|note:|I see that|I see|\d\d?\.) "
    r"|I(?:'ve| have)? (?:successfully |also |now |just )*+(?=[a-z]{2,}[^e]ed )",
    re.IGNORECASE,
)
_POLITE = """ok, okay, now, so, then, also, please, pls, let'?s, help me to, help me,
    (?:can|could|would) (?:you|we), I(?: want| need| would like|'d like)(?: you)? to,
    I think we (?:should|need to), we (?:need|want) to"""
POLITENESS = re.compile(rf"(?:{_any(_POLITE)},? )++", re.IGNORECASE)
STEP_LABEL = re.compile(
    r"(?:the )?next(?: \w+ step| steps?| action| up)?(?: when you're ready)?(?:[:,]| is to| is) "
    r"|下一步[：是]|次のステップは ?|次は",
    re.IGNORECASE,
)
STEP_HEADING = re.compile(
    r"(?:next steps?|what['’]s (?:left|next)|remaining work|still to do):?", re.IGNORECASE
)
POINTS_BACK = _words(
    r"""this, that, these, those, it, its, they, their, both(?! `| \S+ and ), neither, either, same,
    the same, such, otherwise, instead, then, which, or, if so, if not, the (?:former|latter|other|rest)""",
    "これ, それ, この, その, 這, 这, 它",
)
OFFER = re.compile(
    r"(?:now )?(?:(?:do you )?want me to|would you like me to|shall I|should I) ", re.IGNORECASE
)
NARRATION = _words(
    """(?:(?:now|first),? )?(?:let me|let's|I'll|I will|I need to|I'm going to),
    now (?:update|add|run|fix|create)"""
)
NOT_A_STATE = _words(
    r"""(?:now )?(?:run|try|reload|restart), you can, let me know, to \w+ your, here(?:'s| is| are), next,
    (?:good|great|fair) (?:question|point), you're \w* ?right, no response, (?:I |we )?chose""",
    "[运運]行",
)
CAUSE = _words(
    "(?:the )?root cause, (?:the )?(?:problem|issue|bug|cause)(?=:| was| is)", "根因, 原因, [問问][題题]"
)
STATED_DEAD_END = _words("(?:I |we )?(?:first )?tried .* (?:but|which|and it) .*(?:n't|not|failed|broke)")
STATED_CHOICE = _words("(?:I |we )?(?:chose|decided|went with|opted) .* because")

# Anywhere in a sentence.
ORDER = _words(
    """^add, ^fix, ^implement, ^make, ^create, ^update, ^remove, ^refactor, ^write, ^build, ^change, ^move,
    ^rename, ^review, ^check, ^find, ^investigate, ^set, ^use, ^run, ^migrate, ^improve, ^replace, ^convert,
    ^analy[sz]e, ^explain, ^look""",
    "[幫帮]我, [請请], して",
)
LOOKING = _words("(?:(?:have|take) a )?look, explain, show, read, list, what, how")
LOOSE_END = _words("(?:fix|do|address|handle|apply) (?:this|that|it|them|these|those)(?= and| then|[,.]|$)")
OPEN = _words(
    r"""next(?!-| time), still(?! works?| pass), remaining, yet, pending, deferred, waiting, awaiting,
    want me, would you like (?:me )?to, you(?:'ll)? need, need you to, (?:if|whenever) you want, to-?do,
    ready (?:to|for), needs? (?:an?|to), (?:once|after|when) (?:\S+ ){1,3}(?:merge[sd]?|lands)""",
    "下一步, 次[のは], 尚未, 待",
)
SETTLED = _words(
    "intentionally, as intended, by design, indefinitely, unaffected, ^say the word and, ^nothing"
)
FAULT = _words(
    r"""cause[ds]?, causing, (?:issue|problem|bug) (?:was|is), turns out, culprit, silently, gotcha,
    fail(?:s|ed)?, lost, crash(?:e[sd])?, broke, previously, currently, cannot,
    (?:was|were|did|does|could|ca|is|had)(?:n't| not| no)""",
    "根因, 原因, [問问][題题], [導导]致, 造成, [無无]法, 失[敗败], 目前",
)
CHANGE = _words("now(?! is), must, ^(?:add|remov|updat|releas|chang|switch)e?d", "已, 改[為为用]")
CHOICE = _words(
    """instead of, rather than, deliberate(?:ly)?, intentional(?:ly)?, on purpose, by design, chose, decided,
    because, since, to avoid""",
    "因[為为], 避免, 而非, 而不, [決决]定, ため, ので, ではなく",
)
REASON = re.compile(f"{FAULT.pattern}|{CHOICE.pattern}", re.IGNORECASE)
MERGED = re.compile(r"(?m)(?:^|[.!] )\W{0,4}PR #(\d+)\W{0,4} (?:is |was |has been )?(?:squash.)?merged\b")
UNDONE = _words("removed, reverted, dropped, deleted, replaced", "移除, [刪删]除, 削除")
WAS_MERGED = _words("merged", "マージ, 合[併并]")
PUSHED = _words("(?<!not )(?<!n't )(?<!yet )(?<!nothing )pushed", "已推送, プッシュしま")
PASSING = _words("pass(?:es|ed|ing)?, green", "通過, 通过")
GIT = _words(
    r"commit(?:ted|s)?, uncommitted, push(?:ed)?, merged, (?=[a-f]*\d)[0-9a-f]{7,10}, pull/\d+, ^pr",
    "コミット, プッシュ, 提交, 推送",
)
PROCEDURE = _words(
    "commit(?:ted|s|ting)?, push(?:ed)?, merged?, branch(?:es)?, PRs?, proceed, continue, workflow"
)
COMMITTING = _words("(?:un)?commit(?:ted|s)?, (?:un)?push(?:ed)?", "コミット, プッシュ, 提交, 推送")
PENDING = re.compile(f"{OPEN.pattern}|{GIT.pattern}", re.IGNORECASE)  # which a later reply outdates
CHORE = _words(
    """^fixup, ^wip, throwaway, ^te?mp, ^squash, ^style, ^initial commit, ^(?:\\S+: )?bump,
    ^merge (?:branch|pull|remote|main|master|origin), lint (?:errors?|warnings?|violations?), fix lint,
    typos?, formatting, clean ?up$,
    (?:address|apply|after) .*(?:review|feedback|comments|findings), review (?:findings|pass)"""
)
# In Spanish, "he" is a verb, so it counts only before an English one.
PEOPLE = _words(
    """she, he(?='| [a-z]*(?:s|ed|ver|id|oke|ot|an|ill) ), him, his, idiots?, morons?, incompetent, clueless,
    careless, layoffs?, my manager, (?:my|our|the) (?:boss|colleague|coworker|contributor|intern|new guy),
    my (?:wife|husband), (?-i:[A-Z][a-z]+) (?:broke|screwed|messed|forgot), ^aside:?(?! from), ^off.topic"""
)

# Terms that any session's closing words could hold.
ROUTINE = prose.terms(
    """the and are was were has have been all both everything nothing now with for its not also any these that
    this done complete finished ready fixed fixes issues changes files lines tasks work works working tests
    pass passes passing green clean build compiles lint typecheck type checks format errors tree successfully
    summary implementation here what made full suite still good coding session would you like
    全部完成 所有修改 測試通過 测试通过 類型檢查 类型检查 任務 更新完了 已完成 都通過 都通过
    個測試 个测试 全部修好 成功 都完成"""
)
