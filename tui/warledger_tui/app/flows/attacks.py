"""The 40k resolver and the odds, worked out as the attack is typed."""

import secrets
from itertools import groupby
from typing import Any, cast

from msgspec.structs import replace
from rich.console import RenderableType
from rich.text import Text

from warledger import InputError, actions, forms, table
from warledger.forms import Control, Values, plain
from warledger_tui import attack_layout, tables
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.flows.actions import Given
from warledger_tui.app.flows.recording import Amending, ask_and_record
from warledger_tui.app.host import Host
from warledger_tui.tables import stack, text

DRAFT = "40k attack"
SOURCES = plain("shooting", "blast", "barrage", "template", "assault", "file")
SHORTHAND = (
    "Models go closest first: Wolf Guard 2+ 5++, 8 Grey Hunter 3+\n"
    "  3+ armour, 5++ invulnerable, 4+c cover, W2, T4, H3 (three are under the marker), @Name (touches that striker)\n"
    "Wounds go in the shooter's order: 13 Lasgun, 3 Heavy bolter AP4\n"
    "  AP4, S8, I4, 3+ (to wound, for a marker), character, hits (a character's number is of hits)"
)
MARKS = {"saved": ("✓", "green"), "wounded": ("!", "yellow"), "killed": ("×", "bold red"), "unharmed": ("-", "dim")}


def _described(
    v: Values, kinds: dict[str, str], models: str = "closest first: Wolf Guard 2+, 8 Grey Hunter 3+"
) -> list[Control]:
    kind = Control("kind", "Attack", options=kinds)
    if v["kind"] == "file":
        return [kind, Control("file", "File", "TOML, which can give positions and walls", type="file")]
    return [kind, Control("models", "Models", models), Control("weapons", "Wounds", "13 Lasgun, 3 Heavy bolter AP4")]


def _dice_fields(v: Values) -> list[Control]:
    how = Control("how", "Dice", options={"": "typed", "fast": "typed, Fast Dice", "roll": "rolled for me"})
    fields = [how, Control("rolls", "Rolls", "as they fell: 4 1 2")]
    if v["kind"] in ("assault", "file"):
        fields.append(Control("choices", "Wounds given to", "the players' choices, with commas"))
    return fields


def _attack(v: Values) -> table.Attack:
    if v["kind"] == "file":
        return table.read_attack(v.needed("file", "fill in the file"))
    if not v["weapons"]:
        raise InputError("say what wounds there are", hint=SHORTHAND)
    return table.sketch(v["models"], v["weapons"], kind=v["kind"])


def _dice(v: Values, seed: int) -> dict[str, Any]:
    rolled = seed if v["how"] == "roll" else None
    return {"rolls": table.dice(v["rolls"]), "seed": rolled, "choices": v.names("choices"), "fast": v["how"] == "fast"}


def _so_far(result: table.Resolution) -> RenderableType:
    """What to roll next, the models in order, and then each lap with its rolls."""
    laps = []
    for (weapon, lap), blows in groupby(result.steps, lambda blow: (blow.weapon, blow.lap)):
        runs = []
        for (model, need), run in groupby(blows, lambda blow: (blow.model, blow.need)):
            rolls = [text(f" {blow.roll or ''}{MARKS[blow.result][0]}", MARKS[blow.result][1]) for blow in run]
            runs.append(Text.assemble(text(f"{model} ({f'{need}+' if need else 'no save'})"), *rolls))
        laps.append((f"{weapon}, lap {lap}", text(", ").join(runs)))
    question = result.question
    asked = " ".join([question.text, ", ".join(question.options)]) if question else "Done. ✓ saved, ! wounded, × killed"
    return stack(text(asked, "bold cyan"), attack_layout.line_up(result), tables.table(("", ""), laps))


def resolver(app: Host) -> None:
    seed = secrets.randbits(32)

    def output(v: Values) -> RenderableType:
        return _so_far(table.resolve(_attack(v), partial=True, rules=app.rules, **_dice(v, seed)))

    app.push_screen(
        Form("40k: give out wounds", lambda v: [*_described(v, SOURCES), *_dice_fields(v)], output=output, draft=DRAFT)
    )


def odds(app: Host) -> None:
    def output(v: Values) -> RenderableType:
        return attack_layout.odds(table.odds(_attack(v), rules=app.rules))

    app.push_screen(Form("40k: odds", lambda v: _described(v, plain("shooting", "file")), output=output, draft=DRAFT))


def _combatants(draft: forms.ActionDraft) -> tuple[Control, Control]:
    """An attack is between the same units as a wound is, but never on a guest."""
    if draft.obstacle:
        raise InputError(draft.obstacle)
    attacker, target = draft.controls()[:2]
    return attacker, target._replace(options={unit: name for unit, name in (target.options or {}).items() if unit})


def live_attack(app: Host, given: Given) -> None:
    campaign, seed = app.campaign, secrets.randbits(32)
    wound = forms.draft(campaign, actions.Wound, given)
    sides = _combatants(wound)

    def fields(v: Values) -> list[Control]:
        return [*sides, *_described(v, SOURCES, "closest first; leave empty for the roster's order"), *_dice_fields(v)]

    def as_shown(v: Values) -> table.Resolution:
        return table.resolve(campaign.line_up(_attack(v), v["target"]), partial=True, rules=app.rules, **_dice(v, seed))

    def output(v: Values) -> RenderableType:
        return _so_far(as_shown(v))

    def make(v: Values) -> actions.Attack:
        # Recording also takes a die for every wound, saved against or not. This form asks only for the saves.
        if question := as_shown(v).question:
            raise InputError(f"the attack is not finished. {question.text}")
        return actions.Attack(_attack(v), v["target"], _attacker(wound, v), **_dice(v, seed))

    ask_and_record(app, "40k: resolve an attack", fields, make, given=wound.values(), output=output, verb="Record")


def _attacker(wound: forms.ActionDraft, v: Values) -> str | None:
    return cast("actions.Wound", wound.filled({"attacker": v["attacker"]}).action()).attacker


def amend_attack(app: Host, old: actions.Attack, amends: Amending) -> None:
    """Its dice stay as they fell, so only its attacker can change."""
    wound = forms.filled_draft(app.campaign, actions.Wound(old.attacker, old.target), amends=amends.ref)
    attacker, _target = _combatants(wound)
    ask_and_record(
        app, "Whose attack was it?", [attacker], lambda v: replace(old, attacker=_attacker(wound, v)), amends=amends
    )
