"""What events show about how the work stands: commits, pushes, pull requests, checks and errors.

The public functions that return no sentence also serve polish, which words them for the model.
"""

import re

from vault_core.draft import phrases, prose
from vault_core.draft.story import Exchange, Story
from vault_core.notes.draft import Status
from vault_core.transcript.turns import Check, Edits

_MESSAGE = re.compile(r'"message": ?"([^"]{1,200})"')
_SPEAKS_OF_COMMITS = re.compile(
    r"(?i)(?<!no )(?<![/`])(?:commit|push|merge|revert|\bPR\b|pull req|コミット|提交)"
)


def status(story: Story) -> Status:
    ending = story.exchanges[-1].ending
    if ending == "error":
        return "api-error"
    if ending != "replied":
        return "interrupted"
    return "failing" if failing_checks(story) else "finished"


def latest_checks(exchanges: list[Exchange]) -> dict[str, Check]:
    """Oldest first. A chain that failed stands until one of its links is run again."""
    latest: dict[str, Check] = {}
    for exchange in exchanges:
        for name, check in exchange.turn.checks.items():
            latest = {
                chain: run for chain, run in latest.items() if name not in (chain, *chain.split(" && "))
            }
            latest[name] = check
    return latest


def failing_checks(story: Story) -> list[str]:
    """A failure stands until that check passes, or the code changes and its result is no longer known."""
    changed = max(last_change(story), last_commit(story))
    failing = []
    for name, check in latest_checks(story.exchanges[-4:]).items():
        if check.failure and check.time >= changed:
            where = f", at `{check.failure.text}`" if check.failure.text else ""
            failing.append(f"`{name}` failed on its last run{where}")
    return failing[-2:]


def passing_checks(story: Story) -> str:
    """Only a run after the last change tells how the code stands."""
    changed, latest = last_change(story), latest_checks(story.exchanges)
    fresh = {name: check for name, check in latest.items() if check.time >= changed > 0}
    if not fresh or any(check.failure for check in fresh.values()):
        return ""
    name = max(fresh, key=lambda name: ("test" in name, "check" in name, fresh[name].time))
    return f"The last run of `{name}` showed no failure"


def refused_edits(story: Story) -> str:
    """Claude may report a file as written all the same."""
    last = story.exchanges[-1]
    is_refused = last.turn.unwritten and not last.turn.files and not last.worked
    return "The last turn's edits were refused or failed, so it changed no file" if is_refused else ""


def api_error(story: Story) -> list[str]:
    """Of an error's body, only the message is for people."""
    last = story.exchanges[-1]
    if last.ending != "error":
        return []
    start, _, body = prose.plain("".join(last.texts("error"))).partition(" {")
    message = _MESSAGE.search(body)
    return [prose.joined("The last request failed", start[:200], message[1] if message else "")]


def shipped(story: Story, told: str) -> str:
    """The latest pull request and commit. A hash or a count goes stale with a rebase, so neither is given."""
    opened, merged = last_time(story, "pull_request"), last_time(story, "merge")
    committed = last_commit(story)
    numbers = [e.turn.pull_request.rpartition("/")[2] for e in story.exchanges if e.turn.pull_request]
    if merged and merged >= max(opened, committed):
        number = next((e.turn.merged for e in reversed(story.exchanges) if "merge" in e.turn.deeds), "")
        merge = f"Merged PR #{number}." if number else "Merged a pull request."
        return "" if "merged" in told.lower() else merge
    if (number := _said_to_be_merged(story)) and numbers[-1:] in ([], [number]):
        return "" if "merged" in told.lower() else f"Merged PR #{number}."
    is_open = bool(numbers) and opened > merged
    if not is_open:
        return prose.joined(_committed(story, told)) if story.commits else ""
    pushed = "were pushed" if last_time(story, "push") >= committed else "were not pushed in this session"
    later = f"Later commits {pushed}" if committed > opened else ""
    titles = story.of("pull_request")
    name = _name(titles[-1].text, told) if titles else ""
    since = max(n for n, exchange in enumerate(story.exchanges) if exchange.turn.pull_request)
    spoken = " ".join([told, *(exchange.prompt for exchange in story.exchanges[since + 1 :])])
    unmerged = "" if phrases.WAS_MERGED.search(spoken) else ", with no merge seen"
    return prose.joined(f"Opened PR #{numbers[-1]}{name}{unmerged}", later)


def _said_to_be_merged(story: Story) -> str:
    """A merge on the web, or by a tool other than `gh`, shows only in Claude's words."""
    since = story.exchanges[story.commits[-1][0] :] if story.commits else []
    said = "\n".join(text for exchange in since for text in exchange.texts("text", "reply"))
    return "".join(phrases.MERGED.findall(said)[-1:])


def _committed(story: Story, told: str) -> str:
    turn, commit = story.commits[-1]
    subject = prose.without_commit_type(story.exchanges[turn].local(commit.message.text).partition("\n")[0])
    name = _name(subject, told)
    if name and len(story.commits) > 1:
        name = f" several changes, the last{name}"
    if last_time(story, "push") >= commit.time > 0:
        return f"Committed and pushed{name or ' the work'}"
    said = " ".join(reply for exchange in story.exchanges[turn:] for reply in exchange.replies)
    unpushed = "" if phrases.PUSHED.search(said) else "; not pushed in this session"  # a wrapper may have
    return f"Committed{name or ' the work'}{unpushed}"


def _name(name: str, told: str) -> str:
    is_told = prose.share(prose.terms(name), prose.terms(told)) >= 0.6
    return f" “{name}”" if 0 < len(name) <= 140 and not is_told else ""


def uncommitted_files(story: Story) -> dict[str, Edits]:
    since = max(last_commit(story), *(last_time(story, deed) for deed in ("commit", "push", "discard")))
    return {path: edits for e in story.exchanges for path, edits in e.files if edits.time > since}


def is_committing(story: Story) -> bool:
    return story.exchanges[-1].ending == "open" and "commit under way" in story.exchanges[-1].turn.deeds


def uncommitted(story: Story, told: str) -> str:
    """If anyone spoke of a commit since, it may have been made where the transcript does not show."""
    if not (files := uncommitted_files(story)):
        return ""
    if is_committing(story):
        return f"A commit of {named(files)} was under way"
    turn = max(n for n, exchange in enumerate(story.exchanges) if exchange.files)
    spoken = [line.text for line in story.of("reply", since=turn) if not line.sentence.is_question]
    spoken += [f"{exchange.turn.command} {exchange.prompt}" for exchange in story.exchanges[turn + 1 :]]
    if any(map(_SPEAKS_OF_COMMITS.search, spoken)):
        return "" if story.commits or named(files) in told else f"Edited {named(files)}"
    return f"Not committed in this session: {named(files)}"


def named(files: dict[str, Edits]) -> str:
    paths = sorted(files, key=lambda path: (-files[path].count, path))
    names = [f"`{'/'.join(path.split('/')[-2:])}`" for path in paths]
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} other files"


def last_time(story: Story, deed: str) -> float:
    return max(exchange.turn.deeds.get(deed, 0) for exchange in story.exchanges)


def last_change(story: Story) -> float:
    edits = (edits.time for exchange in story.exchanges for _, edits in exchange.files)
    return max([*edits, *(last_time(story, deed) for deed in ("write", "format", "discard"))])


def last_commit(story: Story) -> float:
    return story.commits[-1][1].time if story.commits else 0
