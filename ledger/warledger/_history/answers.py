"""Applying what people have said of lookalikes: of two accounts of one fact, one counts and the other is joined to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history import facts, reports
from warledger._history.battles import battles_in
from warledger._history.corrections import PairAnswer
from warledger._history.declared import created_by
from warledger._history.duplicates import Duplicates
from warledger._history.facts import Account, JoinedCopies, Pair
from warledger._history.ids import with_aliases
from warledger._history.parts import Events, stated_parts, without_waivers


class _Roles(NamedTuple):
    """The fact that counts, and the one that repeats it."""

    kept: ev.Fact
    other: ev.Fact


class _Repeat(NamedTuple):
    """A battle that repeats another, and the answer that said so."""

    fact: ev.Fact
    answer: PairAnswer


class AppliedAnswers:
    """What the answers come to. It leaves its aliases and its joined events in `duplicates`.

    repeats:          for each fact that has been set aside, the one that it was found to repeat.
    also_recorded_in: for each fact that counts, the other entries that recorded it.
    joined_battles:   the whole account of each battle that others were joined to.
    unsettled:        the pairs whose answer was assumed, or was given without knowing all that is known now.
    """

    def __init__(self, copies: JoinedCopies, duplicates: Duplicates) -> None:
        self._copies, self._duplicates = copies, duplicates
        self._ancestry, self._undone = copies.ancestry, copies.corrections.undone
        self.repeats: dict[ev.Fact, ev.Fact] = {}
        self.also_recorded_in: dict[ev.Fact, list[Record]] = {}
        self.joined_battles: dict[ev.Fact, Events] = {}
        self.unsettled: list[Pair] = []
        answers = sorted(copies.corrections.answers.values(), key=lambda answer: answer.record.id)
        answers = [answer for answer in answers if answer.event.verdict != "both"]
        answers = self._not_overruled(answers)
        # Battles go first, since other facts are compared by the battles that they name.
        self._join_battles([answer for answer in answers if _is_about_battles(answer)])
        for answer in answers:
            if not _is_about_battles(answer):
                self._join_actions(answer)

    def surviving(self, fact: ev.Fact) -> ev.Fact:
        """The fact that counts in its place, which is itself unless it has been set aside."""
        while fact in self.repeats:
            fact = self.repeats[fact]
        return fact

    def _not_overruled(self, answers: Sequence[PairAnswer]) -> list[PairAnswer]:
        """With A the same as B, and B as C, someone may be asked about A and C. Their answer replaces the one about A."""
        set_aside = []
        for answer in answers:
            if roles := self._roles(answer):
                self.repeats[roles.other] = roles.kept
                set_aside.append((roles.other, answer))
        overruled = set()
        for other, answer in set_aside:
            kept = other
            while kept in self.repeats:
                kept = self.repeats[kept]
                later = self._copies.corrections.answers.get(frozenset((kept, other)), answer)
                if later is not answer and self._ancestry.has_seen(later.record, answer.record):
                    overruled.add(answer.record.id)
        self.repeats.clear()
        return [answer for answer in answers if answer.record.id not in overruled]

    # Battles

    def _join_battles(self, answers: Sequence[PairAnswer]) -> None:
        groups: dict[ev.Fact, list[_Repeat]] = {}
        for answer in answers:
            if roles := self._roles(answer):
                accounts = (self._copies.account(fact, self._whole_battle_as_answered(fact, answer)) for fact in roles)
                self._note_if_unsettled(answer, *accounts)
                self._set_aside(roles)
                # What had been joined to a battle goes along with it, unless that is replaced.
                joined_to_other = groups.pop(roles.other, [])
                along = [
                    one
                    for one in (joined_to_other if answer.event.verdict != "replaced" else ())
                    if one.answer.event.verdict == "shared" or not self._is_amended_since(roles.other, one.answer)
                ]
                groups.setdefault(roles.kept, []).extend([_Repeat(roles.other, answer), *along])
        aliases = self._duplicates.aliases
        aliases |= {other.battle: self.surviving(other).battle for other in self.repeats}
        aliases |= {thing: aliases.get(alias, alias) for thing, alias in aliases.items()}
        for kept, repeats in groups.items():
            self._join_group(kept, repeats)

    def _join_group(self, kept: ev.Fact, repeats: Sequence[_Repeat]) -> None:
        """`opening` is what the kept entry will hold. For a live battle, `whole` also has what was logged after it."""
        aliases, live, latest = self._duplicates.aliases, self._copies.live, self._latest_events(kept)
        opening, whole = with_aliases(latest, aliases), with_aliases(live.whole_battle(latest), aliases)
        joined_so_far: list[PairAnswer] = []
        for fact, answer in repeats:
            if fact.entry in self._undone or answer.event.verdict == "replaced":
                continue
            other = self._whole_battle_as_answered(fact, answer)
            if answer.event.verdict == "shared" and kept.entry not in self._undone:
                for action in live.of(fact.battle):
                    self._rewrite(action.record.id, action.part, with_aliases(action.events, aliases))
                    whole += with_aliases(without_waivers(action.events), aliases)
            if self._is_amended_since(kept, answer):
                continue
            if any(self._ancestry.are_concurrent(answer.record, one.record) for one in joined_so_far):
                self._ask_again_if_they_differ(self._copies.account(kept, whole), self._copies.account(fact, other))
            joined_so_far.append(answer)
            if answer.event.verdict == "joined" and reports.result_of(whole) and _needs_a_report(whole, other):
                opening = whole = reports.join(whole, other)
            elif reports.opening_of(opening).live:
                waivers = opening[len(without_waivers(opening)) :]
                joined = (*reports.joined_opening(opening, other), *waivers)
                opening, whole = joined, (*joined, *whole[len(opening) :])
        self.joined_battles[kept] = whole
        self._duplicates.joined_battles.add(kept.battle)
        self._rewrite(kept.entry, kept.part, tuple(_with_battle(self._current_part(kept), opening)))
        if not reports.opening_of(opening).live:  # It is a report now, which holds all that was logged.
            for fact in (kept, *(repeat.fact for repeat in repeats)):
                for action in live.of(fact.battle):
                    self._rewrite(action.record.id, action.part, ())

    def _ask_again_if_they_differ(self, kept: Account, other: Account) -> None:
        """Two laptops may each have joined a different report to one battle, and nobody has compared those."""
        one, another = kept.events, other.events
        if not (reports.result_of(one) and reports.result_of(another)):
            return
        is_asked_already = any(other.fact in pair.facts for pair in self.unsettled)
        if not is_asked_already and not reports.say_the_same(reports.join(one, another), reports.join(another, one)):
            self.unsettled.append(facts.pair_of(kept, other, other))

    # Other actions

    def _join_actions(self, answer: PairAnswer) -> None:
        if not (roles := self._roles(answer)):
            return
        kept, other = roles
        declarations, theirs = self._copies.declarations, self._current_part(other)
        if not facts.compared_events(theirs, declarations):
            return  # It enlists something, and `duplicates` has seen to that.
        if not (ours := self._events_of_each_version(kept)):
            return
        self._note_if_unsettled(answer, self._copies.account(kept, ours[-1]), self._copies.account(other, theirs))
        left = facts.nothing_of(theirs) if answer.event.verdict == "replaced" else theirs
        for version in ours:
            left = facts.left_after(version, left, declarations)
        self._rewrite(other.entry, other.part, left)
        if left == facts.nothing_of(theirs):
            self._set_aside(roles)
            self._alias_units(theirs, ours[-1])
        else:
            self._note_also_recorded(roles)

    def _events_of_each_version(self, fact: ev.Fact) -> list[Events]:
        versions = [with_aliases(_events_in(one, fact), self._duplicates.aliases) for one in self._versions(fact)]
        if not fact.gain:
            return versions
        # If its report has been joined or replaced, only a gain in the account that counts can stand for the other.
        whole = self.joined_battles.get(self.surviving(ev.Fact(fact.entry, fact.part, fact.battle)))
        report = self._copies.account(fact, whole or tuple(event for events in versions for event in events))
        return [gain.events for gain in facts.gains_in(report) if gain.fact == fact]

    def _alias_units(self, repeat: Events, original: Events) -> None:
        def units(events: Events) -> list[str]:
            return [thing.id for thing in created_by(events, self._copies.declarations) if thing.kind == "unit"]

        new = dict(zip(units(repeat), units(original), strict=False))
        self._duplicates.aliases |= new
        for entry, parts in self._duplicates.rewritten.items() if new else ():
            self._duplicates.rewritten[entry] = with_aliases(parts, new)

    # What an answer is about

    def _roles(self, answer: PairAnswer) -> _Roles | None:
        """None if an earlier answer has left this one nothing to say."""
        kept, other = answer.event.kept, answer.event.other
        undo = self._copies.undo_of(kept.entry)
        # Someone who undoes a fact that was settled as one means it to go. If they knew of no such thing, the other stands in.
        if undo and (answer.event.assumed or not self._ancestry.has_seen(undo, answer.record)):
            kept, other = other, kept
        kept = self.surviving(kept)
        if other in self.repeats or kept == other or other.gain:
            return None
        if kept.entry not in self._copies.records or other.entry not in self._copies.records:
            return None
        is_still_stated = self._latest_events(kept) and self._events_as_answered(kept, answer)
        return _Roles(kept, other) if is_still_stated and self._events_as_answered(other, answer) else None

    def _versions(self, fact: ev.Fact) -> list[Record]:
        return self._copies.corrections.versions(self._copies.records[fact.entry])

    def _latest_events(self, fact: ev.Fact) -> Events:
        return _events_in(self._versions(fact)[-1], fact)

    def _events_as_answered(self, fact: ev.Fact, answer: PairAnswer) -> Events:
        """As the latest version that had not seen the answer has them."""
        entry, *amendments = self._versions(fact)
        unaware = (one for one in reversed(amendments) if not self._ancestry.has_seen(one, answer.record))
        return _events_in(next(unaware, entry), fact)

    def _whole_battle_as_answered(self, fact: ev.Fact, answer: PairAnswer) -> Events:
        whole = self._copies.live.whole_battle(self._events_as_answered(fact, answer))
        return with_aliases(whole, self._duplicates.aliases)

    def _is_amended_since(self, fact: ev.Fact, answer: PairAnswer) -> bool:
        """If so, the amendment began from the joined account, and has all that is to be kept of it."""
        as_answered = self._events_as_answered(fact, answer)
        since = (one for one in self._versions(fact)[1:] if self._ancestry.has_seen(one, answer.record))
        # An amendment of another part of a batch stores this one again as it was stated.
        return any(not one.parts or _events_in(one, fact) != as_answered for one in since)

    def _current_part(self, fact: ev.Fact) -> Events:
        return facts.part_at(self._duplicates.current_parts(self._copies.records[fact.entry]), fact.part)

    # What it leaves

    def _rewrite(self, entry: str, part: int, events: Events) -> None:
        parts = list(self._duplicates.current_parts(self._copies.records[entry]))
        parts[part] = events
        self._duplicates.rewritten[entry] = tuple(parts)

    def _set_aside(self, roles: _Roles) -> None:
        self.repeats[roles.other] = roles.kept
        self._note_also_recorded(roles)

    def _note_also_recorded(self, roles: _Roles) -> None:
        others = [self._copies.records[roles.other.entry], *self.also_recorded_in.get(roles.other, ())]
        self.also_recorded_in.setdefault(roles.kept, []).extend(others)

    def _note_if_unsettled(self, answer: PairAnswer, kept: Account, other: Account) -> None:
        both = (kept.fact, other.fact)
        later = [amendment for fact in both for amendment in self._versions(fact)[1:]]
        if answer.event.verdict != "shared":
            later += [action.record for fact in both if fact.battle for action in self._copies.live.of(fact.battle)]
        is_stale = answer.has_a_rival or any(self._ancestry.are_concurrent(one, answer.record) for one in later)
        both_count = not any(fact.entry in self._undone for fact in both)
        if both_count and (is_stale or answer.event.assumed):
            self.unsettled.append(facts.pair_of(kept, other, other, is_assumed=not is_stale))


def _events_in(version: Record, fact: ev.Fact) -> Events:
    return facts.events_of(fact, stated_parts(version))


def _is_about_battles(answer: PairAnswer) -> bool:
    return all(fact.battle and not fact.gain for fact in (answer.event.kept, answer.event.other))


def _needs_a_report(kept: Events, other: Events) -> bool:
    """A live battle stays one, wound by wound, unless the other account has something to add to it."""
    return not reports.opening_of(kept).live or reports.adds_to(kept, other)


def _with_battle(part: Events, battle: Events) -> Iterator[ev.Event]:
    """A part that may report several battles, with another account of one of them."""
    for found in battles_in(part):
        yield from battle if found.begun.battle == reports.opening_of(battle).battle else found.events
