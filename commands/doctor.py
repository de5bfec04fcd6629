"""Check the installation from end to end, and say how to fix what is wrong.

It changes nothing, and exits 1 when it finds a problem."""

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
