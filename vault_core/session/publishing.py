"""Exchanges with vault remotes. They run outside the queue lock, so a slow server never holds up a note."""

from pathlib import Path

from vault_core.base import files, folders
from vault_core.scope import checkout, enrol
from vault_core.state import jobs
from vault_core.state import problems as health


def _flag(vault: Path) -> str:
    return folders.state("exchanges", folders.name_for(str(vault)))


def request(vault: Path) -> None:
    """Have the next worker fetch and publish, if the user has accepted this vault's remote."""
    if enrol.may_push(str(vault)):
        files.write(_flag(vault), bytes(vault), durable=False)


def requested() -> list[Path]:
    flags = (
        files.read_text(folders.state("exchanges", name)) for name in files.names(folders.state("exchanges"))
    )
    return [Path(vault) for vault in flags if vault]


def fetch_soon(vault: Path, seconds: float) -> None:
    """Ask for an exchange and wait a short while for it. A slow one goes on in the background."""
    request(vault)
    if files.stamp(_flag(vault)):
        jobs.wake()
        files.wait_until_gone(_flag(vault), seconds)


def run(vault: Path, *, wait: float) -> tuple[list[str], list[str]]:
    """One exchange; returns the paths published and received. Raises BusyError while another one runs."""
    from vault_core import locks
    from vault_core.sync.commit import unpublished
    from vault_core.sync.exchange import exchange

    with locks.held(f"publishing-{folders.name_for(str(vault))}", wait):
        asked = files.stamp(_flag(vault))
        published: list[str] = []
        received: list[str] = []
        subject, place = f"exchange {vault}", folders.with_tilde(str(vault))
        if enrol.may_push(str(vault)):
            waiting = enrol.unaccepted_projects(str(vault), unpublished(vault))
            outcome = exchange(vault, publish=not waiting)
            published, received = outcome.published, outcome.received
            if outcome.problem:
                health.report(subject, f"{place} is not in sync: {outcome.problem}", outcome.hint, vault)
            elif waiting:
                message = f"{place} has a new remote, {checkout.vault_remote(str(vault))}"
                health.report(subject, message, f"run `vaultline scope shared` in {waiting[0]}", vault)
            else:
                health.clear(subject)
        else:
            health.clear(subject)
        if files.stamp(_flag(vault)) == asked:
            files.remove(_flag(vault))
    return published, received
