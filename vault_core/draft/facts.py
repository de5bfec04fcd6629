"""What events show about how the work stands: commits, pushes, pull requests, checks and errors."""

import re

from vault_core.draft import prose
from vault_core.draft.story import Story
from vault_core.notes.draft import Status
from vault_core.transcript.turns import Edits

_MESSAGE = re.compile(r'"message": ?"([^"]{1,200})"')
_SPEAKS_OF_COMMITS = re.compile(r"commit|push|merge|revert|\bPR\b|pull request|コミット|提交", re.I)


def status(story: Story) -> Status:
    ending = story.exchanges[-1].ending
    if ending == "error":
        return "api-error"
    if ending != "replied":
        return "interrupted"
    return "failing" if failing_checks(story) else "finished"


def failing_checks(story: Story) -> list[str]:
    """A failure stands until that check passes, or the code changes and its result is no longer known."""
    changed = max([_last_edit(story), _last_commit(story), _last(story, "write"), _last(story, "discard")])
    failing: dict[str, str] = {}
    for exchange in story.exchanges[-4:]:
        for name, check in exchange.turn.checks.items():
            failing = {chain: test for chain, test in failing.items() if name not in chain.split(" && ")}
            if check.failure and check.time >= changed:
                failing[name] = f", at `{check.failure.text}`" if check.failure.text else ""
    return [f"`{name}` failed on its last run{where}" for name, where in failing.items()][-2:]


def api_error(story: Story) -> list[str]:
    """Of an error's body, only the message is for people."""
    last = story.exchanges[-1]
    if last.ending != "error":
        return []
    start, _, body = prose.plain("".join(last.texts("error"))).partition(" {")
    message = _MESSAGE.search(body)
    return [prose.joined("The last request failed", start[:200], message[1] if message else "")]


def last_commit(story: Story, said: str) -> str:
    """Its subject is given only if `said` does not tell of it already."""
    if not story.commits:
        return ""
    turn, commit = story.commits[-1]
    subject = prose.without_commit_type(story.exchanges[turn].local(commit.message.text).partition("\n")[0])
    is_pushed = _last(story, "push") >= commit.time > 0
    text = "Committed and pushed" if is_pushed else "Committed"
    if len(story.commits) > 1:
        text = f"{len(story.commits)} commits, pushed; the last is" if is_pushed else f"{len(story.commits)} commits; the last is"
    if commit.sha:
        text += f" `{commit.sha}`"
    is_told = commit.sha and prose.share(prose.terms(subject), prose.terms(said)) >= 0.6
    return text if is_told or len(subject) > 140 else f"{text} “{subject}”"


def pull_request(story: Story) -> str:
    """A merge is tied to a pull request only if the session had no other."""
    links = list(dict.fromkeys(e.turn.pull_request for e in story.exchanges if e.turn.pull_request))
    opened, merged = _last(story, "pull_request"), _last(story, "merge")
    if not links or not opened:
        return ""
    name = f"PR #{links[-1].rpartition('/')[2]}"
    return f"Opened and merged {name}" if merged >= opened and len(links) == 1 else f"Opened {name}"


def uncommitted(story: Story) -> str:
    """Not said if anyone spoke of a commit since, as one can be made where the transcript does not show."""
    since = max(_last_commit(story), _last(story, "discard"), _last(story, "push"))
    files = {path: edits for e in story.exchanges for path, edits in e.files.items() if edits.time > since}
    if not files:
        return ""
    turn = max(n for n, exchange in enumerate(story.exchanges) if exchange.files)
    spoken = [line.text for line in story.of("reply", since=turn) if not line.sentence.is_question]
    spoken += [f"{exchange.turn.command} {exchange.prompt}" for exchange in story.exchanges[turn + 1 :]]
    if story.commits[-1:] and story.commits[-1][0] == turn:
        spoken = spoken if story.exchanges[turn].ending == "replied" else []
    if any(map(_SPEAKS_OF_COMMITS.search, spoken)):
        return ""
    return f"No commit followed the edits to {named(files)}"


def named(files: dict[str, Edits]) -> str:
    names = [f"`{path.rpartition('/')[2]}`" for path in sorted(files, key=lambda path: (-files[path].count, path))]
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} other files"


def _last(story: Story, action: str) -> float:
    return max(exchange.turn.actions.get(action, 0) for exchange in story.exchanges)


def _last_edit(story: Story) -> float:
    return max((edits.time for e in story.exchanges for edits in e.files.values()), default=0)


def _last_commit(story: Story) -> float:
    return story.commits[-1][1].time if story.commits else 0
