"""Check the installation, and say how to fix what is wrong.

It changes nothing. It exits with 1 if it finds a problem, and with 0 if it
finds only warnings. These are the checks:

  hooks          they are registered, up to date, and no setting turns them off
  client         Claude Code is new enough for the registered hooks
  commands       the slash commands are there and up to date
  config         Vaultline's config file is valid
  sqlite         this Python's SQLite has what Vaultline needs
  notes          no note is stuck on its way to a vault
  predecessors   ck and claude-memory-skills are not still installed
  rehearsal      a sample session becomes a note and a brief

examples:
  vaultline doctor
  vaultline doctor --json

--json prints:
  {ok, findings: [{check, status, message, hint}]}
  status is "ok", "warning" or "problem".
"""

import argparse
from dataclasses import asdict

from vault_commands import console, place
from vault_installer import checks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    findings = checks.run()
    place.naming([finding.message for finding in findings])
    healthy = all(finding.status != "problem" for finding in findings)
    if args.json:
        console.print_json({"ok": healthy, "findings": [asdict(finding) for finding in findings]})
    else:
        for finding in findings:
            print(f"{finding.status:<8} {finding.check}: {finding.message}")
            if finding.hint:
                print(f"{'':<8} hint: {finding.hint}")
    return 0 if healthy else 1
