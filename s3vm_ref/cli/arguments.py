"""The parser of the command line."""

from argparse import ArgumentParser
from importlib import import_module, metadata

COMMANDS = ("demo", "label", "apply", "reproduce", "check", "exercise")


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="s3vm-ref", description="Safe semi-supervised SVMs.")
    parser.add_argument("--version", action="version", version=metadata.version("s3vm-ref"))
    commands = parser.add_subparsers(dest="name", required=True, metavar="COMMAND")
    for name in COMMANDS:
        flags = import_module(f".flags.{name}", __package__)
        purpose = flags.PURPOSE
        flags.add_flags(
            commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        )
    return parser
