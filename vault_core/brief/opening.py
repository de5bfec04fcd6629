"""What Claude and the user are told when a session starts. Hooks import this."""

import os
import time

from vault_core.base import files, folders, plaintext, posix, quickjson
from vault_core.brief import cache, moved, text
from vault_core.scope.resolve import Scope
from vault_core.state import jobs, problems, session_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vault_core.brief.cache import Fields

_MAX_EXTRAS = 300


class Opening:
    """The state of things at one SessionStart."""

    def __init__(self, session_id: str, cwd: str, source: str) -> None:
        self.session_id, self.source = session_id, source
        self.record = session_files.peek(session_id)
        self.scope = Scope(cwd)
        # A session keeps its project, wherever it has since gone or is resumed.
        if self.record.get("bound") and self.record.get("project") != self.scope.key:
            self.scope = Scope(self.record["folder"])
        self.branch, self.head = self.scope.checkout.head()
        self.facts, self.card, self._is_current = cache.load(self.scope.vault, self.scope.name, self.branch)

    def is_behind(self) -> bool:
        """Whether a worker has to catch up before the brief can be trusted."""
        scope = self.scope
        if not self._is_current or any(not job.endswith(jobs.START) for job in jobs.waiting()):
            return True
        if self.source == "compact" and not files.stamp(cache.card_path(self.session_id)):
            return bool(self.record.get("note")) and not self._is_off()
        if not scope.entry and not self.facts:
            if scope.checkout.git_dir and scope.registry["projects"]:
                return True  # it may be another clone of one of them
            lacks_recent_projects = not scope.checkout.git_dir and not files.stamp(folders.cache("briefs"))
            if lacks_recent_projects and files.names(f"{scope.vault}/chats"):
                return True
        return any(
            self._has_unsaved_work(session_files.peek(session_id)) for session_id in session_files.live()
        )

    def _has_unsaved_work(self, record: "Fields") -> bool:
        if not record or (record.get("vault"), record.get("name")) != (self.scope.vault, self.scope.name):
            return False
        grown = files.size(record.get("transcript", "")) != record.get("read", 0)
        return record.get("dirty", False) or (grown and not posix.is_running(record.get("pid", 0)))

    def _is_off(self) -> bool:
        return self.scope.off or self.record.get("off", [[0, 0]])[-1][1] is None

    def brief(self, seconds_away: object = None) -> str:
        """The text for Claude; empty when there is nothing to say."""
        if self.source == "compact":
            own = quickjson.load(cache.card_path(self.session_id))
            # An automatic compaction comes in the middle of a turn, which is no interruption.
            return self._compose(own | {"status": ""}, []) if own else ""
        if self.scope.is_no_project() or not (self.card or self.facts.get("goal")):
            return ""
        if self.source in ("resume", "fork"):
            away = isinstance(seconds_away, int | float)
            left = time.time() - seconds_away if away else self.record.get("active", 0)  # type: ignore[operator]
            if (
                not self.card
                or self.card["session_id"] == self.session_id
                or self.card["updated"] <= left + 5
            ):
                return self._only_what_is_new(left)
        saved = self.card.get("saved_since", "")
        return self._compose(self.card, [*self._checks(), self._team(), self._goal_warning(), saved])

    def _only_what_is_new(self, left: float) -> str:
        """The conversation still holds its first brief and its own work."""
        own = self.card and (self.card["session_id"] == self.session_id or self.card["updated"] > left - 5)
        extras = [*(self._checks() if own else ()), self._team() if self.facts["team_updated"] > left else ""]
        if not any(extras):
            return ""
        return self._compose(
            {**self.card, "goal": "", "left_off": "", "next_steps": [], "status": ""}, extras, ""
        )

    def _compose(self, card: "Fields", extras: list[str], goal: str | None = None) -> str:
        kept: list[str] = []
        for line in extras:
            if line and len("\n".join([*kept, line])) <= _MAX_EXTRAS:
                kept.append(line)
        left_off = card.get("left_off", "")
        if card.get("teammate"):
            left_off = f"({card['teammate'][:30]}) {left_off}"
        if goal is None:
            goal = (self.source != "compact" and self.facts.get("goal")) or card.get("goal", "")
        branch = text.inert(card.get("branch", ""))
        header = text.header(self.scope.name, branch, card.get("date", ""), self.facts.get("sessions", 1))
        return text.compose(
            header, goal or "", left_off, card.get("next_steps", []), card.get("status", ""), kept
        )

    def _checks(self) -> list[str]:
        if not self.card:
            return []
        lines = []
        if self.branch and self.card["branch"] not in ("", self.branch):
            branch = text.shorten(text.inert(self.branch), 40)
            lines.append(f"Now on: {branch} (the note is from another branch)")
        if since := moved.since(self.card, self.scope.checkout, self.branch, self.head):
            lines.append(f"Since then: {since}")
        return lines

    def _team(self) -> str:
        return f"Team: {self.facts['team']}" if self.facts["team"] else ""

    def _goal_warning(self) -> str:
        if not self.facts["goal"]:
            return ""
        places = (os.path.join(self.scope.folder, name) for name in ("CLAUDE.md", ".claude/CLAUDE.md"))
        stated = _current_goal("\n".join(files.read_text(path, 1 << 18) for path in places))
        ours, theirs = ("".join(filter(str.isalnum, goal.lower())) for goal in (self.facts["goal"], stated))
        if ours in theirs or theirs in ours:
            return ""
        return f"CLAUDE.md's Current Goal differs: {text.shorten(text.inert(stated), 50)}"

    def _destination(self) -> str:
        scope, record = self.scope, self.record
        if scope.off:
            return "Vaultline is off for this project; /vault:on --project resumes."
        if self._is_off():
            return "Vaultline is off for this session; /vault:on resumes."
        if record.get("deleted"):
            return "This session's note was deleted, so it is not recorded; /vault:on starts a new one."
        if not scope.shared or record.get("held_from"):
            return ""
        is_shared = record.get("vault") == scope.vault if record.get("bound") else self.source != "resume"
        if not is_shared:
            return "This session is private, so its note goes to your private vault, not the team's."
        whose = "If its parent is shared, this fork's" if self.source == "fork" else "This session's"
        return (
            f"{whose} note goes to the team vault {folders.with_tilde(scope.vault)}; /vault:off keeps it out."
        )

    def notices(self, brief: str, *, caught_up: bool) -> list[str]:
        """The lines that only the user sees."""
        scope, lines = self.scope, [self._destination(), self.scope.problem]
        if found := problems.stored():
            more = f" ({len(found) - 1} more in `vaultline status`)" if len(found) > 1 else ""
            lines.append(f"Vaultline: {found[0]}{more}")
        elif not caught_up:
            lines.append("Vaultline: some work is still queued. If this goes on, run `vaultline sync`.")
        lines = [plaintext.visible(line) for line in lines if line]
        outside = scope.is_no_project() or not (scope.checkout.git_dir or self.facts)
        if (
            outside
            and not brief
            and self.source in ("startup", "clear")
            and (recent := cache.recent_projects(3))
        ):
            lines.append("Recent projects (/vault:resume NAME opens one):")
            lines += ["  " + text.inert(f"{p['name']} | {p['date']} | {p['title']}") for p in recent]
        return lines


def _current_goal(claude_md: str) -> str:
    lines = iter(claude_md.splitlines())
    for line in lines:
        if line.lstrip().startswith("#") and line.strip(" #:*").lower() == "current goal":
            goal = next((line.strip() for line in lines if line.strip() and "<!--" not in line), "")
            return "" if goal.startswith("#") else goal.lstrip("-*+> ")
    return ""
