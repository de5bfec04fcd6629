"""Started by the tool hook when a sandboxed command was slow, as it could not keep its index."""

from vault_core import locks
from vault_core.base import posix
from vault_core.notes import catalog, portfolio
from vault_features.search import index

_DEADLINE_SECONDS = 600


def main() -> None:
    posix.die_after(_DEADLINE_SECONDS)
    with locks.held("caches", 0):
        for project in portfolio.projects():
            catalog.query(project, lambda _: None)
        for vault in portfolio.vaults():
            index.use(vault, None, lambda _: None)
