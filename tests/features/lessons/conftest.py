import json

import pytest

from support import hinting
from vault_core.state import jobs


@pytest.fixture
def cli(here, shop, monkeypatch):
    """Runs a command in the project, as the user or as Claude. Returns its JSON, or all that it printed."""
    monkeypatch.setattr(jobs, "wake", hinting.run_worker)

    def run(*args, claude=False, session=None):
        with monkeypatch.context() as patch:
            patch.setenv("CLAUDECODE", "1" if claude or session else "")
            printed = here.cli(*args, cwd=shop, session=session)
        return json.loads(printed) if "--json" in args else printed

    return run
