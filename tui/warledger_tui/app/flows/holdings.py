"""Gaining and paying, granting and revoking, hiring and moving."""

from collections.abc import Callable, Iterator

from warledger import Army, InputError, RuleSet, State, Unit, actions
from warledger_tui.app.dialogs.base import FieldError
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.flows.action_forms import ActionForm, Given
from warledger_tui.app.flows.fields import (
    ALSO,
    DATED,
    holder_field,
    model_fields,
    on_what_is_selected,
    unit_field,
    with_a_battle,
)
from warledger_tui.app.flows.recording import Amending, ask_and_record
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import Field, plain

REASON = Field("reason", "Reason", "optional; it shows in the trail")


def _holder(state: State, holder: str) -> Unit | Army | None:
    everyone: list[Unit | Army] = [*state.units, *state.armies]
    return next((one for one in everyone if one.id == holder), None)


def _counter_form(action_type: type[actions.Gain | actions.Pay], heading: str) -> Callable[..., None]:
    def open_form(app: Host, given: Given, amends: Amending | None = None) -> None:
        state = app.campaign.state()
        holder, given = holder_field(state), on_what_is_selected(given)
        # An army's own come first, and a unit begins at its Exp.
        counters = {
            **plain(*state.rules.counter),
            "exp": "Exp",
            **({"misses": "battles to miss"} if state.rules.table else {}),
        }
        if isinstance(_holder(state, given.get("holder", "")), Unit):
            given = {"counter": "exp", **given}

        def fields(v: Values) -> Iterator[Field]:
            counter = state.rules.counter.get(v["counter"])
            is_a_units = counter is None or counter.of == "unit"
            is_for_each = is_a_units and isinstance(_holder(state, v["holder"]), Army)
            yield Field("amount", "How much", "for each of its units" if is_for_each else "")
            yield from (REASON, Field("counter", "Of", options=counters), holder)
            yield from ([ALSO] if is_a_units or v["also"] else [])
            yield from with_a_battle(state, v)

        def make(v: Values) -> actions.Gain | actions.Pay:
            if (amount := v.whole("amount")) is None:
                raise FieldError("amount", "fill in how much")
            return action_type(v["holder"], v["counter"], amount, v["reason"], v["battle"] or None, v.names("also"))

        ask_and_record(app, heading, fields, make, given=given, amends=amends)

    return open_form


gain, pay = _counter_form(actions.Gain, "Gain"), _counter_form(actions.Pay, "Pay")


def _may_ask(rules: RuleSet, name: str) -> bool:
    """Whether granting a trait may call for dice or picks, besides its own name."""
    trait = rules.trait.get(name)
    if trait is None:
        return False
    has_dice = any(isinstance(amount, str) for amount in (trait.misses, *trait.gains.values()))
    return bool(has_dice or trait.then or trait.choose or trait.trait or trait.again)


def grant(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    holder, rules = holder_field(state), state.rules

    def fields(v: Values) -> Iterator[Field]:
        owner = "unit" if isinstance(_holder(state, v["holder"]), Unit) else "army"
        yield holder
        yield Field(
            "trait", "Trait", options=plain(*(name for name, trait in rules.trait.items() if trait.of == owner))
        )
        if _may_ask(rules, v["trait"]):
            yield Field("picks", "Picks", "any name, and any choice, with commas")
            yield Field("dice", "Dice", "each result, if it calls for any")
        elif v["trait"] in rules.trait and rules.trait[v["trait"]].named:
            yield Field("picks", "Its name")
        yield REASON
        yield from with_a_battle(state, v)

    def make(v: Values) -> actions.Grant:
        picks = v.names("picks") if _may_ask(rules, v["trait"]) else [v["picks"]] if v["picks"] else []
        dice = [Values(dice=number).whole("dice") or 0 for number in v["dice"].replace(",", " ").split()]
        return actions.Grant(v["holder"], v.needed("trait", "the trait"), dice, picks, v["reason"], v["battle"] or None)

    if amends and not _may_ask(rules, given["trait"]):  # Its one name is not a list.
        given = {**given, "picks": given["picks"].removesuffix(";")}
    ask_and_record(app, "Grant a trait", fields, make, given=on_what_is_selected(given), amends=amends)


def revoke(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    holder = holder_field(state)

    def fields(v: Values) -> list[Field]:
        found = _holder(state, v["holder"])
        held = (*(found.traits if found else ()), *([given["trait"]] if amends else []))
        return [holder, Field("trait", "Trait", options=plain(*held)), REASON, *with_a_battle(state, v)]

    def make(v: Values) -> actions.Revoke:
        return actions.Revoke(v["holder"], v.needed("trait", "the trait"), v["reason"], v["battle"] or None)

    ask_and_record(app, "Revoke a trait", fields, make, given=on_what_is_selected(given), amends=amends)


def hire(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    troop = unit_field(
        state, lambda unit: unit.kind == "troop" and bool(amends or not unit.gone), "there is no troop yet"
    )

    def fields(v: Values) -> list[Field]:
        return [troop, *model_fields(state, v["unit"]), Field("count", "How many", value="1"), DATED]

    def make(v: Values) -> actions.Hire:
        return actions.Hire(v["unit"], 1 if (count := v.whole("count")) is None else count, v["model"] or None)

    ask_and_record(app, "Hire models", fields, make, given=given, amends=amends)


def _items_of(holder: Unit | Army | None) -> list[str]:
    if isinstance(holder, Unit):
        return [name for model in holder.models for name in (*model.weapons, *model.equipment)]
    return [item.name for item in holder.stash] if holder else []


def move(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    holder, armies = holder_field(state, label="From"), {army.id: army.name for army in state.armies}
    was, _equals, points = given.get("item", "").rpartition("=")

    def fields(v: Values) -> Iterator[Field]:
        found = _holder(state, v["holder"])
        itself = {"": "the unit itself"} if isinstance(found, Unit) else {}
        yield from (holder, Field("item", "What", options=itself | plain(*_items_of(found), *filter(None, [was]))))
        if v["item"]:
            yield from model_fields(state, v["holder"], every="whichever has it")
            stashes = {army: f"{name} (its stash)" for army, name in armies.items()}
            yield Field("to", "To", options=dict(holder.options or {}) | stashes)
            yield from model_fields(state, v["to"], key="to_model")
            yield Field("points", "Its points", "only if the ledger cannot tell")
        else:
            yield Field("to", "To", options=armies)
        yield DATED

    def make(v: Values) -> actions.Move:
        if not v["item"] and v["holder"] in armies:
            raise InputError("that stash is empty")
        item = f"{v['item']}={v['points']}" if v["points"] else v["item"]
        return actions.Move(v["holder"], v["to"], item or None, v["model"] or None, v["to_model"] or None)

    given = {**on_what_is_selected(given), **({"item": was, "points": points} if was else {})}
    ask_and_record(app, "Move", fields, make, given=given, amends=amends)


FORMS = (
    ActionForm(actions.Gain, gain, "Gain", "Add to a counter, or Exp to many units", needs="counters"),
    ActionForm(actions.Pay, pay, "Pay", "Take from a counter", needs="counters"),
    ActionForm(actions.Grant, grant, "Grant a trait", "To a unit or an army", needs="traits"),
    ActionForm(actions.Revoke, revoke, "Revoke a trait", "With what it gave", needs="traits"),
    ActionForm(actions.Hire, hire, "Hire models", "For a troop, with its Exp and stats", needs="hiring"),
    ActionForm(actions.Move, move, "Move", "A unit to another army, or an item to a unit or a stash"),
)
