"""Runs the real client beside its scripted API. This is the half of `realclient` inside the namespace."""

import json
import pickle
import subprocess
import sys
import threading
from pathlib import Path

from support.scripted_api import ScriptedAPI

SECONDS = 170


def _ask(client, api, prompt, turns):
    """The client's report on one prompt, and the requests that it made."""
    api.turns, api.requests = list(turns), {kind: [] for kind in api.requests}
    message = {"type": "user", "message": {"role": "user", "content": prompt}}
    print(json.dumps(message), file=client.stdin, flush=True)
    return next(line for line in client.stdout if json.loads(line)["type"] == "result"), api.requests


def main():
    job = Path(sys.argv[1])
    argv, turns, exchanges, cwd, env = pickle.loads(job.read_bytes())
    api = ScriptedAPI(turns)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"} if exchanges else {}
    with subprocess.Popen(argv, cwd=cwd, env=env | {"ANTHROPIC_BASE_URL": api.url}, **pipes) as client:
        deadline = threading.Timer(SECONDS, client.kill)
        deadline.daemon = True
        deadline.start()
        answers = [_ask(client, api, *exchange) for exchange in exchanges]
        client.communicate()
    api.shutdown()
    job.with_name("requests").write_text(json.dumps(answers or api.requests))
    sys.exit(client.returncode)
