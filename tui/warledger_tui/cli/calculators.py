"""Commands for the table. They need no campaign, and use its rules and units if there is one."""

import secrets
import sys
from collections.abc import Callable
from typing import Any

import click

import warledger
from warledger import FileSource, table
from warledger_tui import attack_layout
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import Function, complete_unit, file_argument
from warledger_tui.cli.printing import say
from warledger_tui.cli.status import is_terminal


def dice_options(function: Function) -> Function:
    options: list[Callable[[Function], Function]] = [
        click.option("--fast", is_flag=True, help="Fast Dice: like models roll their saves together."),
        click.option(
            "--choice", "choices", multiple=True, metavar="MODEL", help="Who takes a wound, in order. Repeatable."
        ),
        click.option("--seed", type=int, help="Roll the dice from this seed."),
        click.option("--rolls", metavar="4,1,6", help="The dice as they fell. With neither, it asks lap by lap."),
    ]
    for option in options:
        function = option(function)
    return function


def ask_for_dice(
    attack: table.AttackSource,
    rules: warledger.RuleSet | None,
    rolls: str | None,
    seed: int | None,
    choices: tuple[str, ...],
    fast: bool,
) -> dict[str, Any]:
    """The dice and choices for an attack, asking at the terminal for any that were not given."""
    given: dict[str, Any] = {"rolls": table.dice(rolls or ""), "seed": seed, "choices": choices, "fast": fast}
    while is_terminal(sys.stdin) or (rolls is None and seed is None):
        question = table.resolve(attack, rules=rules, partial=True, **given).question
        if question is None or (question.dice and rolls is not None):
            break
        say(f"{question.text}{' ' + ', '.join(question.options) if question.options else ''}", err=True)
        try:
            answer = click.prompt("", prompt_suffix="> ", err=True)
        except click.Abort:
            raise warledger.InputError(
                "the attack was not finished", hint="Give the dice with --rolls, or use --seed."
            ) from None
        try:
            more = (
                {"rolls": given["rolls"] + table.dice(answer)}
                if question.dice
                else {"choices": (*given["choices"], answer)}
            )
            if question.dice and len(table.dice(answer)) != question.dice:
                raise warledger.InputError(f"that is {len(table.dice(answer))} dice, and it takes {question.dice}")
            table.resolve(attack, rules=rules, partial=True, **given | more)
            given |= more
        except warledger.InputError as error:
            say(str(error), err=True)
    return given


@command()
@file_argument
@dice_options
def resolve(run: Run, file: FileSource, **dice: Any) -> None:
    """40k: give out a volley's, blast's or assault's wounds."""
    rules = run.rules
    result = table.resolve(file, rules=rules, **ask_for_dice(file, rules, **dice))
    run.show(result, lambda: attack_layout.resolution(result))


@command()
@file_argument
def odds(run: Run, file: FileSource) -> None:
    """40k: a volley's exact odds, house rules against official."""
    result = table.odds(file, rules=run.rules)
    run.show(result, lambda: attack_layout.odds(result))


def _working(run: Run, result: Any) -> None:
    run.show(result, lambda: "\n".join(result.working))


@command()
@click.argument("distance", type=float)
@click.option("--rolls", metavar="4,1", help="The dice as they fell. Default: they are rolled for you.")
@click.option("--seed", type=int, help="Roll the dice from this seed.")
@click.option(
    "--difficult", is_flag=True, help="Through difficult terrain: one die more, and the highest does not count."
)
def charge(run: Run, distance: float, rolls: str | None, seed: int | None, difficult: bool) -> None:
    """40k: whether a charge reaches, and how far it moves."""
    seed = secrets.randbits(32) if seed is None and rolls is None else seed
    _working(
        run, table.charge(distance, rolls=table.dice(rolls or ""), seed=seed, rules=run.rules, difficult=difficult)
    )


def _fighter(run: Run, name: str, model: str | None) -> int | warledger.Unit | warledger.Model:
    if name.isdecimal() and len(name) < 9:
        return int(name)
    return run.campaign.unit(name).model(model) if model else run.campaign.unit(name)


@command()
@click.argument("attacker", shell_complete=complete_unit)
@click.argument("defender", shell_complete=complete_unit)
@click.option("--shield", type=int, help="The defender's shield bonus. Default: its own.")
@click.option("--no-parry", is_flag=True, help="The defender is too weak to parry.")
@click.option("--sidearm", is_flag=True, help="The attacker has a sidearm, and rolls on MW.")
@click.option("--attacker-model", help="Which kind of model attacks. Default: the first.")
@click.option("--defender-model", help="Which kind of model defends. Default: the first.")
def hit(
    run: Run,
    attacker: str,
    defender: str,
    no_parry: bool,
    attacker_model: str | None,
    defender_model: str | None,
    **more: Any,
) -> None:
    """Warzone: the roll needed in close combat.

    Each side is a unit of the campaign, or the stat as a number.
    """
    sides = _fighter(run, attacker, attacker_model), _fighter(run, defender, defender_model)
    catalogue = () if isinstance(sides[0], int) else run.state.catalogue
    _working(run, table.to_hit(*sides, parry=not no_parry, rules=run.rules, catalogue=catalogue, **more))


@command()
@click.argument("firer", shell_complete=complete_unit)
@click.option("--model", help="Which kind of model picks it up. Default: the first.")
def heavy(run: Run, firer: str, model: str | None) -> None:
    """Warzone: firing a picked-up heavy weapon (a unit, or MW)."""
    _working(run, table.heavy_weapon(_fighter(run, firer, model), rules=run.rules))


@command()
@click.argument("models", type=int)
@click.option("--bearing", type=float, help="The direction of the shot, in degrees.")
def backblast(run: Run, models: int, bearing: float | None) -> None:
    """Warzone: a rocket launcher's hits on the models behind it."""
    _working(run, table.backblast(models, bearing=bearing, rules=run.rules))


@command()
@click.argument("mode")
@click.option("--from", "current", metavar="MODE", help="The mode that it is in now.")
@click.option("--damage", type=int, default=0, help="The shotgun's own Damage.")
def shotgun(run: Run, mode: str, **more: Any) -> None:
    """Warzone: slugs or a template, and the cost of changing."""
    _working(run, table.shotgun(mode, rules=run.rules, **more))


@command()
@click.option("--ducked/--standing", default=True, help="What the model behind the cover is doing. Default: ducked.")
@click.option("--same-side", is_flag=True, help="The other model is on its side of the cover.")
def cover(run: Run, **situation: bool) -> None:
    """Warzone: who sees whom behind hard cover."""
    _working(run, table.cover(rules=run.rules, **situation))


@command()
@click.option("--firer-sees", is_flag=True, help="The firer sees the target.")
@click.option("--friend-sees", is_flag=True, help="Another friendly unit does.")
@click.option("--mortar", is_flag=True, help="The weapon is a mortar.")
@click.option("--hit/--arrow", default=None, help="What the scatter die showed.")
def indirect(run: Run, **situation: Any) -> None:
    """Warzone: which procedure indirect fire follows."""
    _working(run, table.indirect(**situation))


@command()
@click.option("--thrown", is_flag=True, help="A thrown grenade.")
@click.option("--launched", is_flag=True, help="A rocket or a launched grenade.")
@click.option("--range", "distance", type=float, required=True, help="The measured distance, in inches.")
@click.option("--roll", required=True, help="The distance die: 2, 4, 6, 8, 10 or !")
@click.option("--direction", help="Where the scatter die's arrow points.")
def deviate(run: Run, thrown: bool, launched: bool, distance: float, roll: str, direction: str | None) -> None:
    """Warzone: how far a grenade or rocket strays."""
    if thrown == launched:
        raise click.UsageError("give one of --thrown and --launched")
    _working(run, table.deviate(roll, distance, thrown=thrown, direction=direction, rules=run.rules))
