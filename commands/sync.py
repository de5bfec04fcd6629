"""Finish waiting work, then publish and fetch notes now.

The hooks do this by themselves, so you rarely need it. It returns when it is
done, and exits with 1 if anything is left.

A note is held back from the team when its session may have seen something
private. `vaultline status` lists such notes. Read one before you release it.

examples:
  vaultline sync
  vaultline sync --release
  vaultline sync --keep-private 2027-01-02-14-05-252a8105
  vaultline sync --personal-remote git@example.com:me/vault
  vaultline sync --personal-remote off

--json prints:
  {published[], received[], problems: [{message, hint}]}
  published and received hold the paths of files.
"""

import argparse
from pathlib import Path

from vault_commands import console, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.redact import without_credentials
from vault_core.session import owner
from vault_features import status
from vault_features.switching import own_remote, target
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    held = parser.add_mutually_exclusive_group()
    held.add_argument(
        "--release",
        nargs="?",
        const="",
        metavar="NOTE",
        help="publish this held-back note to the team (default: all of them)",
    )
    held.add_argument(
        "--keep-private",
        nargs="?",
        const="",
        metavar="NOTE",
        help="keep this held-back note in your private vault for good (default: all of them)",
    )
    parser.add_argument(
        "--personal-remote",
        metavar="URL",
        help="sync your private vault with this git remote from now on, to use it on several machines; "
        "`off` stops that",
    )
    console.add_yes(parser, "release several notes, or set the personal remote, without asking")
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.release is not None:
        place.require_human("sync --release")
    if (args.personal_remote or "off").lower() != "off":
        place.require_human("sync --personal-remote", args.personal_remote)
    if args.personal_remote:
        _set_personal_remote(args.personal_remote, args.yes)
    with console.quiet_if(args.json):
        if args.release is not None or args.keep_private is not None:
            _end_holds(args)
        published, received = core.sync_everything()
        found = status.open_problems()
        place.naming([*found, *(published + received if args.json else ())])
        console.print_notices()
    if args.json:
        problems = [problem.as_json() for problem in found]
        console.print_json({"published": published, "received": received, "problems": problems})
    else:
        if published or received:
            print(f"Published {console.count(len(published), 'file')}, received {len(received)}.")
        print("\n".join(map(str, found)) or _all_done(Path(place.scope().vault)))
    return 1 if found else 0


def _all_done(vault: Path) -> str:
    if not (count := status.count_left_to_the_user(vault)):
        return "Everything is saved and in sync."
    own = f"{console.count(count, 'markdown file')} in {folders.with_tilde(str(vault))}"
    return (
        "Vaultline's notes are saved and in sync. "
        f"It does not publish what you write yourself, so commit and push your {own} with git."
    )


def _end_holds(args: argparse.Namespace) -> None:
    core.catch_up()
    wanted = Path(args.release or args.keep_private or "").stem
    chosen = [session for session in owner.held() if wanted in session.note]
    if not (wanted or chosen):
        print("No note is held back.")
    elif not chosen:
        raise VaultlineError(f"no note called {wanted!r} is held back", "`vaultline status` lists them")
    place.naming(paths := [folders.with_tilde(f"{session.vault}/{session.note}") for session in chosen])
    console.print_some(paths)
    if args.release is not None and len(chosen) > 1:
        console.confirm(f"Publish all {len(chosen)} of these notes?", args.yes, "--yes, or name one note")
    core.end_holds([session.id for session in chosen], release=args.release is not None)


def _set_personal_remote(given: str, answered: bool) -> None:
    url = "" if given.lower() == "off" else target.as_url(given)
    if url:
        console.confirm(f"Push all your private notes to {without_credentials(url)}, from now on?", answered)
    own_remote.push_to(core, url)
