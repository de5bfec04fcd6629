"""Print a script that makes Tab complete commands and flags.

examples:
  eval "$(vaultline completion bash)"              put this in ~/.bashrc
  vaultline completion zsh > ~/.zfunc/_vaultline   with ~/.zfunc in $fpath
"""

import argparse

import shtab

from vault_commands import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS, help="the shell that you use")


def run(args: argparse.Namespace) -> int:
    print(shtab.complete(main.build_parser(main.COMMANDS), args.shell))
    return 0
