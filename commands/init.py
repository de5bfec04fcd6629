"""Write this project's page in the vault, and a section in CLAUDE.md.

This is optional: notes are saved without it. It drafts the page from CLAUDE.md,
the README and files such as package.json, shows the draft, and asks before it
writes. What the page already says is kept. A flag replaces its part of the
page, and an empty value removes that part.

It also offers Graphify, a separate program that maps the code for `resume`.

examples:
  vaultline init
  vaultline init --yes --goal 'Launch the payment flow' --no-graphify
  vaultline init --name Shop --description 'Our web shop' --graphify

--json prints:
  {name, description, stack[], goal, constraints[], project, page, remote,
   written, graphify}
  written is false for a draft. graphify is null until you have answered.
"""

import argparse
import os
import shutil
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError, explain
from vault_core.notes import portfolio
from vault_core.notes.layout import Project
from vault_core.redact import plain, redact
from vault_core.scope import enrol, naming
from vault_core.scope.resolve import Scope
from vault_core.session import vaults
from vault_features import project_page
from vault_features.project_page import About
from vault_features.wiring import core
from vault_installer import claude_md, detection, graphify

_GRAPHIFY_QUESTION = (
    f"Set up Graphify? It installs the {graphify.PACKAGE} package, maps the code in graphify-out/,"
    " and adds its own Claude Code and git hooks."
)
_EMPTY: About = {"name": "", "description": "", "stack": [], "goal": "", "constraints": []}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--name", help="the page's title, and the project's name if it has no notes yet")
    add("--goal", help="what the project is working towards; briefs show it")
    add("--description", help="what the project is; `resume` shows it")
    add(
        "--graphify",
        action=argparse.BooleanOptionalAction,
        help="install and set up Graphify, or decline it; --yes does not answer this",
    )
    console.add_yes(parser, "write the page and the section without asking")
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    scope = place.scope()
    if scope.is_no_project():
        raise VaultlineError("this folder is not a project", "run it in a project's folder")
    values = {key: getattr(args, key) for key in ("name", "goal", "description")}
    given: About = {key: plain.cleaned(value).strip() for key, value in values.items() if value is not None}
    project = _project(scope, str(given.get("name", "")))
    detected, faults = detection.detect(scope.folder)
    kept = project_page.read(project)
    draft = _EMPTY | {"name": project.name} | detected | kept | given
    facts = {"project": project.name, "page": project.vault / project.page, "remote": redact(scope.remote)}
    written = False
    place.showing([project.vault])
    try:
        with console.quiet_if(args.json):
            _show(scope, project, draft, faults)
            is_unanswered = args.graphify is None and graphify.answer(scope) is None
            if is_unanswered and not (args.yes or console.has_terminal()):
                _ask_about_graphify(scope)  # so that both answers can be given at once
            console.confirm("Write it?", args.yes)
            _write_page(scope, project, detected, given)
            written = True
            _add_to_claude_md(scope)
            _offer_graphify(scope, args.graphify)
    finally:
        if args.json:
            console.print_json({**draft, **facts, "written": written, "graphify": graphify.answer(scope)})
    return 0


def _project(scope: Scope, wanted: str) -> Project:
    """A name can be chosen until the vault holds something under the old one, or a team goes by it."""
    vault = Path(scope.vault)
    used = {project.name.casefold() for project in portfolio.projects_in(vault)}
    if not wanted or scope.shared or scope.name.casefold() in used:
        return Project(vault, scope.name)
    others = (entry for key, entry in scope.registry["projects"].items() if key != scope.key)
    used |= {entry["names"].get(scope.vault, "").casefold() for entry in others}
    if (name := naming.clean(wanted)).casefold() in used:
        raise VaultlineError(f"another project is called {name}", "choose another --name")
    return Project(vault, name)


def _show(scope: Scope, project: Project, draft: About, faults: list[str]) -> None:
    where = "in the team vault, for everyone to read" if scope.shared else "in your private vault"
    print(f"The page {folders.with_tilde(str(project.vault / project.page))}, {where}:\n")
    for key, value in {**draft, "remote": redact(scope.remote)}.items():
        if key == "stack":
            value = ", ".join(value)
        lines = [value] if isinstance(value, str) else value
        for number, line in enumerate(lines or [""]):
            print(f"  {'' if number else key.capitalize() + ':':13}{history.line(line) or '(none)'}")
    print()
    for fault in faults:
        print(f"Left out: {history.line(fault)}")
    if scope.problem:
        print(scope.problem)
    if not claude_md.has_section(path := claude_md.path_in(scope.folder)):
        print(
            f"{history.path(folders.with_tilde(os.path.realpath(path)))} gets a short section on Vaultline."
        )


def _write_page(shown: Scope, project: Project, detected: About, given: About) -> None:
    with core.changing():
        scope = enrol.enrol(place.folder())
        if (scope.vault, scope.name) != (shown.vault, shown.name) and scope.shared:
            raise VaultlineError("the project's scope has changed meanwhile", "run `vaultline init` again")
        if project.name != shown.name:
            name = _project(scope, project.name).name
            scope.registry["projects"][scope.key]["names"][scope.vault] = name
        project = vaults.prepare(scope, scope.vault, shared=scope.shared)
        kept = project_page.read(project)
        project_page.write(project, {key: detected[key] for key in detected if key not in kept} | given)
    print(f"Wrote {folders.with_tilde(str(project.vault / project.page))}.")


def _add_to_claude_md(scope: Scope) -> None:
    try:
        if claude_md.put_section(claude_md.path_in(scope.folder), claude_md.PROJECT):
            print("Wrote the section in CLAUDE.md.")
    except (VaultlineError, OSError) as error:
        print(f"CLAUDE.md is left as it is: {explain(error)}")


def _ask_about_graphify(scope: Scope) -> bool | None:
    """None if the question has been answered before, or cannot be now."""
    if (recorded := graphify.answer(scope)) is None:
        agreed = console.ask(_GRAPHIFY_QUESTION, "--graphify, or --no-graphify to say no")
        return agreed if console.has_terminal() else None
    if recorded and not graphify.is_set_up(scope):
        print("The marker says that this project uses Graphify. `vaultline init --graphify` sets it up here.")
    return None


def _offer_graphify(scope: Scope, wanted: bool | None) -> None:
    if wanted is None and (wanted := _ask_about_graphify(scope)) is None:
        return
    graphify.record(scope, wanted)
    if not wanted:
        return
    if not (program := graphify.program()):
        print(f"Installing {graphify.PACKAGE} ...", flush=True)
        program = graphify.install()
    print("Building the graph ...", flush=True)
    graphify.set_up(program, scope)
    print("Graphify is set up, and `vaultline resume` shows the architecture.")
    if not shutil.which("graphify"):
        print(f"Add {folders.with_tilde(os.path.dirname(program))} to PATH, so that Claude can run it.")
