"""What makes a roll due: a battle's dead, its end, and a unit's Exp."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay
from warledger._engine.world import World
from warledger._features.formulas import figures
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.stores import PLAYED
from warledger._features.formulas.subjects import Subject
from warledger._features.rolls.stores import ROLL_BOOKS, Due, Reminder, RollBook
from warledger._features.traits.held_traits import HELD
from warledger._history.slots import AFTER
from warledger._values.state import Holder, Unit
from warledger_rules import outcomes, tables
from warledger_rules.formulas import FormulaError
from warledger_rules.mechanisms import Cause
from warledger_rules.outcomes import RollQuestion
from warledger_rules.values import Breach


def _question_for(world: World, holder: Holder, name: str, battle: str | None) -> RollQuestion | None:
    """None if the table's `if` fails, or its `count` is none."""
    table = world.game.tables[name]
    if table.condition is None and table.count == 1:
        return RollQuestion("table", name, table.dice)
    figures.update(world)
    subject = Subject(Scope(world, PLAYED.get(world, battle or "")), world.now(holder.id))
    try:
        return outcomes.Walk(world.game, subject).question_for(name)
    except FormulaError as error:
        figures.note_error(world, f"table.{name}", holder, error)
        return None


def _with_its_dice(due: Due, question: RollQuestion) -> Due:
    table = due.game.tables[due.table]
    is_by_formula = table.condition is not None or isinstance(table.count, str)
    return replace(due, dice=question.dice_in_words, count=question.count if is_by_formula else None)


def _dues(
    world: World, holder: Holder, cause: Cause, battle: str | None, model: str | None = None, number: int = 1
) -> list[Due]:
    names = tables.due(world.game, cause, holder.kind if isinstance(holder, Unit) else None, holder.traits)
    if not names:
        return []
    # Old lines keep their meaning: in formats 1 and 2, a table is rolled once however often its trait is held.
    is_for_each = cause == "battle" and world.slot.record.format > 2
    return [
        _with_its_dice(Due(table, cause, battle, model, number + again, world.position, world.game), question)
        for table in names
        if (question := _question_for(world, holder, table, battle))
        for again in range(tables.times_due(world.game.tables[table], holder.traits) if is_for_each else 1)
    ]


def _add(world: World, holder: str, dues: Sequence[Due], **more: int) -> None:
    if dues or more:
        book = ROLL_BOOKS.get(world, holder)
        ROLL_BOOKS.put(world, holder, replace(book, due=(*book.due, *dues), **more))


def add_dues_for_battle(world: World, battle: BattleInPlay) -> None:
    for playing in battle.units.values():
        unit, dues = playing.unit, list[Due]()
        for model in unit.models if playing.lost else ():
            for number in range(1, min(model.count, (playing.lost or {}).get(model.id, 0)) + 1):
                if unit.kind == "troop":
                    dues += _dues(world, unit, "lost", battle.id, model.id, number)
                else:
                    dues += _dues(world, unit, "killed", battle.id)
        if playing.is_wiped_out:
            dues += _dues(world, unit, "destroyed", battle.id)
        _add(world, unit.id, [*dues, *_dues(world, unit, "battle", battle.id)])
    for army in filter(None, map(world.armies.now.get, battle.sides)):
        _add(world, army.id, _dues(world, army, "battle", battle.id))


def add_brought_dues(world: World, holder: str, holdings: ev.Holdings, advanced_to: int = 0) -> None:
    """What a unit or an army had left to do in another campaign."""
    slot, dues = world.slot, list[Due]()
    for roll in holdings.rolls:
        table = world.game.tables.get(roll.table)
        if table is None or table.when is None:
            breach = Breach(f"table.{roll.table}", f"No roll on {roll.table} can be due at that point")
            world.note_conflict("rules", breach, world.now(holder), stands=False)
            continue
        number = 1 + sum((due.table, due.model) == (roll.table, roll.model) for due in dues)
        due = Due(roll.table, table.when, None, roll.model, number, world.position, world.game, is_brought=True)
        dues.append(
            _with_its_dice(due, RollQuestion("table", roll.table, table.dice, count=roll.count)) if roll.count else due
        )
    held = HELD.get(world, holder)
    reminders = tuple(
        # A note that a trait left goes when that trait is revoked.
        Reminder(
            holder, slot.ref, slot.id, text, next((one.serials for one in held if text.startswith(f"{one.name}: ")), ())
        )
        for text in holdings.reminders
    )
    if dues or reminders or holdings.promotions or advanced_to:
        advances = max((due.number for due in dues if due.cause == "advance"), default=0)
        book = RollBook(tuple(dues), (), reminders, (slot.ref,) * holdings.promotions, 0, advanced_to or None, advances)
        ROLL_BOOKS.put(world, holder, book)


def add_dues_for_exp(world: World, unit: Unit, since: int) -> None:
    """The advances that it has earned since a position. They are counted, so that none is earned twice or passed over."""
    old, book = world.units.before(unit.id, since), ROLL_BOOKS.get(world, unit.id)
    if old is None or (old.exp, old.battles) == (unit.exp, unit.battles) or not world.game.advances[unit.kind]:
        return
    first_exp = old.earned if book.first_exp is None else book.first_exp
    total = unit.earned
    earned = [exp for exp in world.game.advances[unit.kind] if first_exp < exp <= total][book.advances :]
    # A roll goes straight after a battle only if its cause is no later than that.
    battle = world.slot.battle if world.slot.key.phase != AFTER else None
    dues = [
        replace(due, exp=exp)
        for number, exp in enumerate(earned, book.advances_brought + book.advances + 1)
        for due in _dues(world, unit, "advance", battle, None, number)
    ]
    if earned or book.first_exp is None:
        _add(world, unit.id, dues, advances=book.advances + len(earned), first_exp=first_exp)
