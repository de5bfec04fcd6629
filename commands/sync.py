"""Finish all queued work, commit, and exchange notes with your vaults' remotes.

It returns when done, and exits with 1 if anything is left.

examples:
  vaultline sync
  vaultline sync --release                                    publish a note that was held back
  vaultline sync --personal-remote git@example.com:me/vault   keep the private vault on two machines
  vaultline sync --personal-remote off
"""

import argparse
from pathlib import Path

from vault_commands import console
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import portfolio
from vault_core.redact import without_credentials
from vault_core.scope import checkout, enrol, target
from vault_core.session import afterwards, edits, holding, outbox, privacy, withdrawing, work
from vault_core.state import problems as health
from vault_core.state import registry
from vault_core.sync import exchange


def add_arguments(parser: argparse.ArgumentParser) -> None:
    held = parser.add_mutually_exclusive_group()
    held.add_argument("--release", nargs="?", const="", metavar="NOTE", help="publish held-back notes")
    held.add_argument("--keep-private", nargs="?", const="", metavar="NOTE", help="or keep them for yourself")
    parser.add_argument("--personal-remote", metavar="URL", help="push the private vault there, or `off`")
    console.add_yes(parser)
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.personal_remote:
        _set_personal_remote(args.personal_remote, args.yes)
    with console.quiet_if(args.json):
        if args.release is not None or args.keep_private is not None:
            _end_holds(args)
        with work.exclusive(wake=False):
            work.drain(everything=True)
            edits.collect()
        console.print_all(health.take(withdrawing.PARTLY))
    while afterwards.do_next(wait=120):
        pass
    published, received = [], []
    for vault in portfolio.vaults():
        sent, fetched = work.exchange(vault, wait=60)
        published += [str(vault / path) for path in sent]
        received += [str(vault / path) for path in fetched]
    work.wake_if_needed()
    problems = health.check()
    if args.json:
        console.print_json(
            {"published": published, "received": received, "problems": list(map(vars, problems))}
        )
    else:
        if published or received:
            print(f"Published {console.count(len(published), 'file')}, received {len(received)}.")
        print("\n".join(map(str, problems)) or "Everything is saved and in sync.")
    return 1 if problems else 0


def _end_holds(args: argparse.Namespace) -> None:
    work.catch_up()
    wanted = Path(args.release or args.keep_private or "").stem
    chosen = [record for record in holding.held() if wanted in record.note]
    if not (wanted or chosen):
        print("No note is held back.")
    elif not chosen:
        raise VaultlineError(f"no note called {wanted!r} is held back", "`vaultline status` lists them")
    console.print_some([folders.with_tilde(f"{record.vault}/{record.note}") for record in chosen])
    if args.release is not None and len(chosen) > 1:
        console.confirm(f"Publish all {len(chosen)} of these notes?", args.yes, "--yes, or name one note")
    with work.exclusive(wake=False):
        for record in holding.held():
            if record.id in (other.id for other in chosen):
                (holding.end if args.release is None else privacy.release)(record)


def _set_personal_remote(given: str, answered: bool) -> None:
    vault = Path(folders.private_vault())
    if given.lower() != "off":
        url = target.as_url(given)
        team_remotes = registry.chosen_vaults(registry.load(), shared=True).values()
        if any(
            checkout.normalise_remote(url) in remote.split() for remotes in team_remotes for remote in remotes
        ):
            raise VaultlineError("that remote is a team vault's", "use a repository that only you can read")
        console.confirm(f"Push all your private notes to {without_credentials(url)}, from now on?", answered)
        with work.exclusive(wake=False):
            outbox.make_vault(vault)
            outbox.add(vault, [], due=True)
        exchange.connect(vault, url)
    with work.exclusive(wake=False):
        enrol.set_personal_remote(str(vault), given.lower() != "off")
