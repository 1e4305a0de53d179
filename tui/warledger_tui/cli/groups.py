"""A group of commands, which has those of the described actions as well as its own."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from warledger_tui.cli.examples import with_example


def described_in(group: str) -> Mapping[str, Any]:
    """The descriptions of a group's actions, by their commands' names. A command that only reads never loads them."""
    described = import_module("warledger_tui.cli.actions").BY_COMMAND
    paths = {command: command.rpartition(" ") for command in described}
    return {name: described[command] for command, (its_group, _space, name) in paths.items() if its_group == group}


def command_for(description: Any) -> click.Command:
    made: click.Command = import_module("warledger_tui.cli.actions").command_for(description)
    return made


class GroupWithActions(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *described_in(self.name or "")})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self.commands.update({name: command_for(one) for name, one in described_in(self.name or "").items()})
        command = self.commands.get(cmd_name)
        return command and with_example(command, f"{self.name} {cmd_name}")
