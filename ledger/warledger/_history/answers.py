"""Applying what people have said of lookalikes: of two accounts of one fact, one counts and the other is joined to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history import facts, reports
from warledger._history.ancestry import Ancestry
from warledger._history.battles import battles_in
from warledger._history.corrections import Answer, Corrections
from warledger._history.declared import created_by
from warledger._history.duplicates import Duplicates
from warledger._history.facts import Account, LiveActions, Pair
from warledger._history.ids import swapped
from warledger._history.parts import Events, stated_parts, without_waivers


class _Member(NamedTuple):
    """A battle that is another's duplicate, and the answer that said so."""

    fact: ev.Fact
    answer: Answer


class Answered:
    """It leaves its aliases and its joined events in `duplicates`.

    keeper:     for each fact that has been set aside, the one that it was found to repeat.
    also_in:    for each fact that counts, the other entries that recorded it.
    unsettled:  the pairs whose answer was assumed, or was given without knowing all that is known now.
    """

    def __init__(
        self,
        records: Mapping[str, Record],
        corrections: Corrections,
        ancestry: Ancestry,
        duplicates: Duplicates,
        live: LiveActions,
    ) -> None:
        self._records, self._corrections, self._ancestry = records, corrections, ancestry
        self._duplicates, self._live = duplicates, live
        self.keeper: dict[ev.Fact, ev.Fact] = {}
        self.also_in: dict[ev.Fact, list[Record]] = {}
        self.unsettled: list[Pair] = []
        self.battles: dict[ev.Fact, Events] = {}  # The whole account of each battle that others were joined to.
        answers = sorted(corrections.answers.values(), key=lambda answer: answer.record.id)
        answers = [answer for answer in answers if answer.event.verdict != "both"]
        # Battles go first, since other facts are compared by the battles that they name.
        self._join_battles([answer for answer in answers if _is_about_battles(answer)])
        for answer in answers:
            if not _is_about_battles(answer):
                self._join_actions(answer)

    def counting_for(self, fact: ev.Fact) -> ev.Fact:
        while fact in self.keeper:
            fact = self.keeper[fact]
        return fact

    def _roles(self, answer: Answer) -> tuple[ev.Fact, ev.Fact] | None:
        """The fact that counts, and then the other. None if an earlier answer has left this one nothing to say."""
        kept, other = answer.event.kept, answer.event.other
        undo = self._records.get(self._corrections.undone.get(kept.entry, ""))
        # Someone who undoes a fact that was settled as one means it to go. If they knew of no such thing, the other stands in.
        if undo and (answer.event.assumed or not self._ancestry.has_seen(undo, answer.record)):
            kept, other = other, kept
        kept = self.counting_for(kept)
        is_open = other not in self.keeper and kept != other and not other.gain
        return (
            (kept, other)
            if is_open and all((self._stated(kept), self._stated(kept, answer), self._stated(other, answer)))
            else None
        )

    def _accounts(self, fact: ev.Fact) -> list[Record]:
        """Its entry, and then each amendment."""
        return [self._records[fact.entry], *self._corrections.amendments.get(fact.entry, ())]

    def _in(self, record: Record, fact: ev.Fact) -> Events:
        part = next(iter(stated_parts(record)[fact.part : fact.part + 1]), ())
        return facts.battle_in(part, fact.battle) if fact.battle else part

    def _stated(self, fact: ev.Fact, before: Answer | None = None) -> Events:
        """What its latest account says, or its latest that had not seen an answer."""
        if fact.entry not in self._records:
            return ()
        entry, *amendments = self._accounts(fact)
        unaware = (one for one in reversed(amendments) if not (before and self._ancestry.has_seen(one, before.record)))
        return self._in(next(unaware, entry), fact)

    def _amended_since(self, fact: ev.Fact, answer: Answer) -> bool:
        """If so, the amendment began from the joined account, and has all that is to be kept of it."""
        as_answered = self._stated(fact, answer)
        since = (one for one in self._accounts(fact)[1:] if self._ancestry.has_seen(one, answer.record))
        # An amendment of another part of a batch stores this one again as it was stated.
        return any(not one.parts or self._in(one, fact) != as_answered for one in since)

    def _ask_again_if_they_differ(self, kept: Account, other: Account) -> None:
        """Two laptops may each have joined a different report to one battle, and nobody has compared those."""
        one, another = kept.events, other.events
        if not (reports.result_of(one) and reports.result_of(another)):
            return
        is_asked_already = any(other.fact in pair.facts for pair in self.unsettled)
        if not is_asked_already and not reports.say_the_same(reports.join(one, another), reports.join(another, one)):
            self.unsettled.append(facts.pair_of(kept, other, other))

    def _whole(self, fact: ev.Fact, before: Answer | None = None) -> Events:
        return swapped(self._live.whole(self._stated(fact, before)), self._duplicates.aliases)

    def _set_aside(self, other: ev.Fact, kept: ev.Fact) -> None:
        self.keeper[other] = kept
        self._also_recorded(kept, other)

    def _also_recorded(self, kept: ev.Fact, other: ev.Fact) -> None:
        self.also_in.setdefault(kept, []).extend([self._records[other.entry], *self.also_in.get(other, ())])

    def _rewrite(self, entry: str, part: int, events: Events) -> None:
        record = self._records[entry]
        parts = list(self._duplicates.parts_of(record, self._corrections.parts(record)))
        parts[part] = events
        self._duplicates.rewritten[entry] = tuple(parts)

    def _part(self, fact: ev.Fact) -> Events:
        record = self._records[fact.entry]
        parts = self._duplicates.parts_of(record, self._corrections.parts(record))
        return parts[fact.part] if fact.part < len(parts) else ()

    def _note_if_unsettled(self, answer: Answer, kept: Account, other: Account) -> None:
        both = (kept.fact, other.fact)
        later = [amendment for fact in both for amendment in self._accounts(fact)[1:]]
        if answer.event.verdict != "shared":
            later += [action.record for fact in both if fact.battle for action in self._live.of(fact.battle)]
        is_stale = answer.has_a_rival or any(self._ancestry.are_concurrent(one, answer.record) for one in later)
        both_count = not any(fact.entry in self._corrections.undone for fact in both)
        if both_count and (is_stale or answer.event.assumed):
            self.unsettled.append(facts.pair_of(kept, other, other, is_assumed=not is_stale))

    def _join_battles(self, answers: Sequence[Answer]) -> None:
        groups: dict[ev.Fact, list[_Member]] = {}
        for answer in answers:
            if roles := self._roles(answer):
                kept, other = roles
                accounts = (Account(fact, self._records[fact.entry], self._whole(fact, answer)) for fact in roles)
                self._note_if_unsettled(answer, *accounts)
                self._set_aside(other, kept)
                # What had been joined to a battle goes with it, if that is replaced.
                along = [] if answer.event.verdict == "replaced" else groups.get(other, [])
                along = [
                    one
                    for one in along
                    if one.answer.event.verdict == "shared" or not self._amended_since(other, one.answer)
                ]
                groups.setdefault(kept, []).extend([_Member(other, answer), *along])
                groups.pop(other, None)
        aliases = self._duplicates.aliases
        aliases |= {other.battle: self.counting_for(other).battle for other in self.keeper}
        aliases |= {thing: aliases.get(alias, alias) for thing, alias in aliases.items()}
        for kept, members in groups.items():
            self._join_group(kept, members)

    def _join_group(self, kept: ev.Fact, members: Sequence[_Member]) -> None:
        aliases, stated = self._duplicates.aliases, self._stated(kept)
        opening, whole = swapped(stated, aliases), self._whole(kept)
        joined_so_far: list[Answer] = []
        for fact, answer in members:
            if fact.entry in self._corrections.undone or answer.event.verdict == "replaced":
                continue
            other = self._whole(fact, answer)
            if answer.event.verdict == "shared" and kept.entry not in self._corrections.undone:
                for action in self._live.of(fact.battle):
                    self._rewrite(action.record.id, action.part, swapped(action.events, aliases))
                    whole += swapped(without_waivers(action.events), aliases)
            if self._amended_since(kept, answer):
                continue
            if any(self._ancestry.are_concurrent(answer.record, one.record) for one in joined_so_far):
                self._ask_again_if_they_differ(
                    Account(kept, self._records[kept.entry], whole), Account(fact, self._records[fact.entry], other)
                )
            joined_so_far.append(answer)
            if answer.event.verdict == "joined" and reports.result_of(whole) and _needs_a_report(whole, other):
                opening = whole = reports.join(whole, other)
            elif reports.opening_of(opening).live:
                waivers = opening[len(without_waivers(opening)) :]
                joined = (*reports.joined_opening(opening, other), *waivers)
                opening, whole = joined, (*joined, *whole[len(opening) :])
        self.battles[kept] = whole
        self._duplicates.joined_battles.add(kept.battle)
        self._rewrite(kept.entry, kept.part, tuple(_with_battle(self._part(kept), opening)))
        if not reports.opening_of(opening).live:  # It is a report now, which holds all that these did.
            for action in (
                one for fact in (kept, *(member.fact for member in members)) for one in self._live.of(fact.battle)
            ):
                self._rewrite(action.record.id, action.part, ())

    def _join_actions(self, answer: Answer) -> None:
        if not (roles := self._roles(answer)):
            return
        kept, other = roles
        declarations, aliases = self._duplicates.declarations, self._duplicates.aliases
        theirs = self._part(other)
        if not facts.compared_events(theirs, declarations):
            return  # It enlists something, and `duplicates` has seen to that.
        ours = [swapped(self._in(record, kept), aliases) for record in self._accounts(kept)]
        if kept.gain:
            whole = self.battles.get(self.counting_for(ev.Fact(kept.entry, kept.part, kept.battle)), ())
            # If its report has been joined or replaced, only a gain in the account that counts can stand for the other.
            report = Account(kept, self._records[kept.entry], whole or tuple(event for told in ours for event in told))
            ours = [gain.events for gain in facts.gains_in(report) if gain.fact == kept]
        if not ours:
            return
        self._note_if_unsettled(
            answer,
            Account(kept, self._records[kept.entry], ours[-1]),
            Account(other, self._records[other.entry], theirs),
        )
        left = facts.nothing_of(theirs) if answer.event.verdict == "replaced" else theirs
        for told in ours:
            left = facts.left_after(told, left, declarations)
        self._rewrite(other.entry, other.part, left)
        if left == facts.nothing_of(theirs):
            self._set_aside(other, kept)
            self._alias(_units_created(theirs, self._duplicates), _units_created(ours[-1], self._duplicates))
        else:
            self._also_recorded(kept, other)

    def _alias(self, duplicates: Iterable[str], originals: Iterable[str]) -> None:
        new = dict(zip(duplicates, originals, strict=False))
        self._duplicates.aliases |= new
        for entry, parts in self._duplicates.rewritten.items() if new else ():
            self._duplicates.rewritten[entry] = swapped(parts, new)


def _is_about_battles(answer: Answer) -> bool:
    return all(fact.battle and not fact.gain for fact in (answer.event.kept, answer.event.other))


def _needs_a_report(kept: Events, other: Events) -> bool:
    """A live battle stays one, wound by wound, unless the other account has something to add to it."""
    return not reports.opening_of(kept).live or reports.adds_to(kept, other)


def _with_battle(part: Events, battle: Events) -> Iterator[ev.Event]:
    """A part that may report several battles, with another account of one of them."""
    for found in battles_in(part):
        yield from battle if found.begun.battle == reports.opening_of(battle).battle else found.events


def _units_created(events: Events, duplicates: Duplicates) -> list[str]:
    return [thing.id for thing in created_by(events, duplicates.declarations) if thing.kind == "unit"]
