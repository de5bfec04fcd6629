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
    edits = (edits.time for exchange in story.exchanges for _, edits in exchange.files)
    changed = max([*edits, _last_commit(story), _last(story, "write"), _last(story, "discard")])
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


def shipped(story: Story, said: str = "", purpose: str = "") -> str:
    """The latest pull request and commit, named unless the closing statement or the goal has done so."""
    opened, merged, committed = _last(story, "pull_request"), _last(story, "merge"), _last_commit(story)
    numbers = [e.turn.pull_request.rpartition("/")[2] for e in story.exchanges if e.turn.pull_request]
    if merged and merged >= max(opened, committed):
        number = next((e.turn.merged for e in reversed(story.exchanges) if "merge" in e.turn.deeds), "")
        merge = f"Merged PR #{number}." if number else "Merged a pull request."
        return "" if "merged" in said.lower() else merge
    is_open = bool(numbers) and opened > merged
    is_last = bool(story.commits) and not (is_open and opened >= committed)
    commit = _committed(story, said, purpose) if is_last else ""
    if not is_open or f"#{numbers[-1]}" in said:
        return prose.joined(commit)
    titles = story.of("pull_request")
    name = (_name_unless_told(titles[-1].text, said, purpose) or " for the work") if titles else ""
    return prose.joined(f"Opened PR #{numbers[-1]}{name}", commit)


def _committed(story: Story, said: str, purpose: str) -> str:
    turn, commit = story.commits[-1]
    subject = prose.without_commit_type(story.exchanges[turn].local(commit.message.text).partition("\n")[0])
    name = f"`{commit.sha}`{_name_unless_told(subject, said, purpose)}" if commit.sha else f"“{subject}”"
    is_pushed = _last(story, "push") >= commit.time > 0
    if len(story.commits) > 1:
        return f"{'Pushed' if is_pushed else 'Made'} {len(story.commits)} commits, the last {name}"
    verb = "Committed and pushed" if is_pushed else "Committed"
    return f"{verb} {name}" if said or "“" in name else f"{verb} the work as {name}"


def _name_unless_told(name: str, said: str, purpose: str) -> str:
    is_whole_goal = purpose.startswith(name) and "Then: " not in purpose
    is_told = is_whole_goal or prose.share(prose.terms(name), prose.terms(said)) >= 0.7
    return f" “{name}”" if 0 < len(name) <= 140 and not is_told else ""


def uncommitted(story: Story) -> str:
    """If anyone spoke of a commit since, it may have been made where the transcript does not show."""
    since = max(_last_commit(story), *(_last(story, deed) for deed in ("commit", "push", "discard")))
    files = {path: edits for e in story.exchanges for path, edits in e.files if edits.time > since}
    if not files:
        return ""
    turn = max(n for n, exchange in enumerate(story.exchanges) if exchange.files)
    spoken = [line.text for line in story.of("reply", since=turn) if not line.sentence.is_question]
    spoken += [f"{exchange.turn.command} {exchange.prompt}" for exchange in story.exchanges[turn + 1 :]]
    if any(map(_SPEAKS_OF_COMMITS.search, spoken)):
        return "" if story.commits else f"Edited {_named(files)}"
    return f"Not committed in this session: {_named(files)}"


def _named(files: dict[str, Edits]) -> str:
    paths = sorted(files, key=lambda path: (-files[path].count, path))
    names = [f"`{'/'.join(path.split('/')[-2:])}`" for path in paths]
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} other files"


def _last(story: Story, deed: str) -> float:
    return max(exchange.turn.deeds.get(deed, 0) for exchange in story.exchanges)


def _last_commit(story: Story) -> float:
    return story.commits[-1][1].time if story.commits else 0
