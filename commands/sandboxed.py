"""Which commands the tool hook may run outside Claude Code's sandbox, and what a sandboxed one says.

The sandbox is there for a model that has been misled, so the hook does only what the user typed.
"""

import argparse
import io
import os
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout

from vault_commands import place, shell_call
from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.scope import audience
from vault_core.scope.resolve import Scope
from vault_core.state import sandbox, session_files
from vault_features import who_asked
from vault_features.switching import target
from vault_installer import claude_md, launchers

_MAY_RUN = (
    "save", "remember", "sync", "forget", "lessons", "off", "on", "scope", "init", "import", "migrate",
)  # fmt: skip
# Claude may choose these by itself. Every other option must be as the user typed it.
_FREE_OPTIONS = {"yes", "json", "goal", "description", "graphify"}
# Each of these says yes to a question, so Claude may also leave it out.
_ANSWERS = ("share", "copy", "marker", "everyone", "polish")
# These run or trust what a sandboxed command may have prepared, so the user should see it happen.
_TERMINAL_OPTIONS = ("graphify", "personal_remote", "vault_dir")
_ONLY_IN_A_SESSION = ("save", "off", "on")


def hand_over(error: VaultlineError | OSError, parser: argparse.ArgumentParser, argv: list[str]) -> int:
    """For a command that has failed in the sandbox. If it was trying to write, the hook may take over."""
    is_refused_write = isinstance(error, OSError) and sandbox.is_refusal(error)
    if not (is_refused_write or isinstance(error, locks.SandboxError)):
        raise error
    require_allowed(parser, argv)
    print(sandbox.HANDED_OVER, file=sys.stderr)
    # A script must not go on as if the work were done. Only a call of its own is sure to reach the hook.
    session_id = session_files.current()
    is_own_call = any(call and call.argv == argv for call in shell_call.running(session_id))
    return 0 if is_own_call and files.stamp(session_files.live_path(session_id)) else 1


def require_allowed(parser: argparse.ArgumentParser, argv: list[str]) -> None:
    """The command asks this to give a true answer at once. The hook asks again, as it trusts no output."""
    name, args = argv[0], parser.parse_args(argv)
    has_hooks = session_files.current() and not os.environ.get("VAULTLINE_DISABLE")
    if not (has_hooks and name in _MAY_RUN) or _needs_terminal(name, args):
        raise VaultlineError(
            "nothing changed, as this cannot be done from Claude Code's sandbox",
            f"tell the user to run this in a terminal: {_for_terminal(argv, args)}",
        )
    if not (_may_run_unasked(name) or _was_typed(parser, name, args)):
        hint = f"tell the user to type `/vault:{shlex.join(argv)}`"
        if name not in _ONLY_IN_A_SESSION:
            hint += f", or to run this in a terminal: {_for_terminal(argv, args)}"
        raise VaultlineError("nothing changed, as in the sandbox only the user can ask for this", hint)


def _for_terminal(argv: list[str], args: argparse.Namespace) -> str:
    """Without --yes, so that the user sees what it will do."""
    words = [word for word in argv if word not in ("--yes", "-y")]
    if argv[0] == "forget" and not args.note and args.project is None:
        words.append(session_files.current())
    return f"cd {shlex.quote(os.getcwd())} && {launchers.for_terminal()} {shlex.join(words)}"


def _may_run_unasked(name: str) -> bool:
    """Claude may propose a rule. It may save too, unless that would publish or bring back a deleted note."""
    if name == "save":
        return not (place.team_project() or session_files.peek(session_files.current()).get("deleted"))
    return name == "remember"


def _was_typed(parser: argparse.ArgumentParser, name: str, args: argparse.Namespace) -> bool:
    if not (request := who_asked.request_for(session_files.current(), name)):
        return False
    if name == "save":
        return True  # its arguments are wishes for Claude
    if not (typed := _parse_typed(parser, name, request.words())):
        return False
    if _needs_confirmation(name, args) and not (typed.yes or request.is_confirmed):
        return False
    options = vars(args).keys() - _FREE_OPTIONS - {key for key in _ANSWERS if not getattr(args, key, False)}
    if name == "import" and not args.share:
        options.remove("transcripts")  # they stay private
    return all(_expanded(getattr(args, key)) == _expanded(getattr(typed, key)) for key in options)


def _needs_confirmation(name: str, args: argparse.Namespace) -> bool:
    """Whether --yes would delete, publish or spend more than the user can know from what they typed."""
    if name == "forget":
        return bool(args.yes and (args.note or args.project is not None))
    if name == "sync":
        return bool(args.yes and args.release is not None)
    return name == "import" and args.yes and args.polish


def _parse_typed(parser: argparse.ArgumentParser, name: str, words: list[str]) -> argparse.Namespace | None:
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return parser.parse_known_args([name, *words])[0]
    except SystemExit:
        return None


def _expanded(value: object) -> object:
    return os.path.expanduser(value) if isinstance(value, str) else value


def _needs_terminal(name: str, args: argparse.Namespace) -> bool:
    """Whether Claude could steer the outcome, by changing the project's files or the working folder."""
    if any(getattr(args, option, None) for option in _TERMINAL_OPTIONS):
        return True
    if name not in ("scope", "init", "forget") or (name == "scope" and args.scope == "reset"):
        return False
    here = Scope(place.folder(), as_marked=name == "scope")
    launched = Scope(session_files.peek(session_files.current()).get("folder") or here.folder)
    if name == "forget":
        return args.project == "" and here.folder != launched.folder
    if here.folder != launched.folder:
        return True
    if name == "init":
        return not folders.is_inside(os.path.realpath(claude_md.path_in(here.folder)), here.checkout.root)
    if not args.vault:  # a marker would choose it
        own_vaults = (folders.private_vault(), *audience.private_vaults())
        return args.scope == "shared" or target.private(here, "").vault not in own_vaults
    path = os.path.abspath(os.path.expanduser(args.vault))
    is_remote = ":" in args.vault.partition("/")[0] and not os.path.lexists(path)
    spellings = (path, os.path.realpath(path))
    return not is_remote and any(folders.is_inside(one, here.checkout.root) for one in spellings)
