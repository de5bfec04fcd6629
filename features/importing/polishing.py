"""Has a model write past sessions' notes, once the user has seen what that would cost."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from vault_core import locks
from vault_core.api import Vaultline
from vault_core.session import owner
from vault_features import finishing
from vault_features.config import Config
from vault_features.importing.survey import Past
from vault_features.polish import client, ledger, prompt, provider, run

_CHARACTERS_PER_TOKEN, _TOKENS_AROUND, _TOKENS_OUT = 4, 600, 700
_DOLLARS_IN, _DOLLARS_OUT = 1e-6, 5e-6  # for a token, at Haiku's list price


@dataclass
class Plan:
    requests: list[run.Request] = field(default_factory=list)
    beyond_limit: bool = False

    def tokens_in(self) -> int:
        sizes = (len(request.digest.text) + len(prompt.INSTRUCTIONS) for request in self.requests)
        return sum(size // _CHARACTERS_PER_TOKEN + _TOKENS_AROUND for size in sizes)

    def dollars(self) -> float:
        return self.tokens_in() * _DOLLARS_IN + len(self.requests) * _TOKENS_OUT * _DOLLARS_OUT


def plan(core: Vaultline, sessions: list[Past], config: Config) -> Plan:
    """The latest first, as many as today's limit has room for. A note that a team has is left as it is."""
    found = Plan()
    room = config.polish_daily_limit - ledger.load().calls_today
    stored = filter(None, (owner.load(past.id) for past in sessions))
    private = (session for session in stored if session.note and not session.shared)
    for session in sorted(private, key=lambda session: session.note.rpartition("/")[2], reverse=True):
        if not provider.is_known_to_differ(session.id) and (request := run.prepare(core, session.id)):
            if len(found.requests) >= room:
                found.beyond_limit = True
                break
            found.requests.append(request)
    return found


def carry_out(core: Vaultline, requests: Iterable[run.Request], config: Config) -> tuple[list[str], str]:
    """The sessions whose notes were written, and why it stopped early, if it did."""
    written = []
    try:
        for request in requests:
            with locks.held(finishing.LOCK, 120):  # or a worker might pay for the same session
                if run.send(core, request, config):
                    written.append(request.session.id)
    except (client.CallError, ledger.LimitError) as error:
        return written, str(error)
    finally:
        core.catch_up()
    return written, ""
