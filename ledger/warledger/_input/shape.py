"""Turns loose data into a struct, forgiving what is only spelling and listing all the rest.

msgspec stops at the first error and matches keys exactly, so this walks its description of the type instead.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as mi
from msgspec.structs import replace

from warledger._input import scalars
from warledger._input.collector import Collector
from warledger._input.dates import parse_date
from warledger._values.errors import InputError
from warledger._values.names import suggestion
from warledger._values.sources import plain_data
from warledger_rules.mechanisms import IS_A_FORMULA
from warledger_rules.ruleset import IS_A_ROLL
from warledger_rules.values import listed, name_key

S = TypeVar("S", bound=msgspec.Struct)
INVALID: Any = object()  # In place of a value that could not be read, which has been reported.
SYNONYMS = {
    "cost": ("pts", "points", "pointscost", "costeach"),
    "points": ("pts", "size"),
    "count": ("number", "qty", "quantity"),
    "kind": ("type",),
    "exp": ("xp", "experience"),
    "killed": ("died", "dead"),
    "wounds": ("woundsinflicted", "woundsdealt", "woundscaused", "inflicted"),
    "lost": ("losses", "casualties", "modelslost"),
    "abilities": ("ability", "hsa", "hsas"),
    "equipment": ("specialequipment", "gear", "wargear"),
    "powers": ("specialpower", "specialpowers"),
    "armies": ("army",),
    "shield": ("parry", "parrybonus"),
    "text": ("description",),
    "invulnerable": ("inv", "invuln"),
    "individual": ("hero", "character", "single"),
    "troop": ("squad", "unit"),
    "hsa": ("ability", "heroicspecialability"),
    "profile": ("model", "character", "unit", "troop", "individual"),
}


# Words that are not the key, but are written for it, and that likeness of spelling would match to another.
COMMON_MISTAKES = {"kills": "wounds"}


@lru_cache(maxsize=4096)
def loose_key(key: str) -> str:
    """A key or header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name_key(key))


@cache
def spellings(keys: tuple[str, ...]) -> dict[str, str]:
    """Each way to write one of these keys. A key's own spelling beats a plural, which beats a synonym."""
    known = {synonym: key for key in keys for synonym in SYNONYMS.get(key, ())}
    known |= {loose_key(key).removesuffix("s") if key.endswith("s") else f"{loose_key(key)}s": key for key in keys}
    return known | {loose_key(key): key for key in keys}


_type_info = cache(mi.type_info)


def conform(data: object, shape: type[S], where: str, collector: Collector) -> S | None:
    """The struct, less any part that is wrong. Those parts are in `collector.problems`."""
    result = _Reader(where, collector).value(data, _type_info(shape), "")
    return None if result is INVALID else result


class _Reader:
    def __init__(self, source: str, collector: Collector) -> None:
        self.source, self.collector = source, collector

    def place(self, path: str) -> str:
        return ", ".join(filter(None, (self.source, path)))

    def value(self, data: Any, shape: mi.Type, path: str) -> Any:
        try:
            return self._value(data, shape, path)
        except InputError as error:
            if error.hint:
                raise
            self.collector.add(replace(error.problems[0], where=self.place(path)))
            return INVALID

    def _value(self, data: Any, shape: mi.Type, path: str) -> Any:
        if isinstance(shape, mi.Metadata):
            if shape.extra == IS_A_ROLL and isinstance(data, str):
                data = data.strip().rstrip("+")  # As in 3+, or 5++.
            if shape.extra == IS_A_FORMULA and isinstance(data, bool):
                data = int(data)
            return self._value(data, shape.type, path)
        if isinstance(shape, mi.StrType):
            result = scalars.text(data, shape.max_length)
            return scalars.name(result) if shape.min_length and not result else result
        if isinstance(shape, mi.IntType):
            return scalars.whole(data, shape.ge, shape.le)
        if isinstance(shape, mi.StructType):
            return self._struct(data, shape, path)
        if isinstance(shape, mi.UnionType):
            return self._union(data, shape, path)
        if isinstance(shape, mi.VarTupleType | mi.TupleType):
            return self._list(data, shape, path)
        if isinstance(shape, mi.DictType):
            return self._table(data, shape, path)
        if isinstance(shape, mi.BoolType):
            return scalars.flag(data)
        if isinstance(shape, mi.DateType):
            return parse_date(data, self.collector.day_first, in_file=bool(self.source))
        if isinstance(shape, mi.FloatType):
            return _decimal(data, shape)
        if isinstance(shape, mi.LiteralType):
            options = tuple(map(str, shape.values))
            if (known := spellings(options).get(loose_key(scalars.text(data)))) is None:
                raise InputError(f"this should be {listed(options)}, not {scalars.shown(data)}")
            return known
        raise TypeError(f"no reader for {shape}")

    def _union(self, data: Any, shape: mi.UnionType, path: str) -> Any:
        options = {type(option.type if isinstance(option, mi.Metadata) else option): option for option in shape.types}
        is_a_formula = getattr(options.get(mi.StrType), "extra", None) == IS_A_FORMULA
        if options.keys() == {mi.IntType, mi.StrType, mi.NoneType} and not is_a_formula:
            return scalars.stat(data)  # Only a stat may be a number, text or nothing.
        if mi.NoneType in options and scalars.absent(data):
            return None
        wanted: list[type[mi.Type]] = [mi.BoolType] if isinstance(data, bool) else []
        if isinstance(data, Mapping):
            wanted = [mi.DictType, mi.StructType]
        elif isinstance(data, list | tuple):
            wanted = [mi.VarTupleType, mi.TupleType]
        elif isinstance(data, str) and scalars.as_whole(data) is None:
            wanted = [mi.StrType, mi.VarTupleType, mi.BoolType]
        wanted += [mi.IntType, mi.FloatType]
        return self._value(data, next((options[kind] for kind in wanted if kind in options), shape.types[0]), path)

    def _list(self, data: Any, shape: mi.VarTupleType | mi.TupleType, path: str) -> Any:
        items = _as_list(data)
        if isinstance(shape, mi.TupleType):
            if len(items) != len(shape.item_types):
                raise InputError(f"this should be a list of {len(shape.item_types)}")
            parts = tuple(self.value(item, kind, path) for item, kind in zip(items, shape.item_types, strict=True))
            return INVALID if any(part is INVALID for part in parts) else parts
        if len(items) > (limit := shape.max_length or 100_000):
            raise InputError(f"there are {len(items):,}, and the limit is {limit:,}")
        if len(items) < (shape.min_length or 0):
            raise InputError("this cannot be empty")
        parts = tuple(self.value(item, shape.item_type, f"{path} {n}") for n, item in enumerate(items, 1))
        return tuple(part for part in parts if part is not INVALID)

    def _table(self, data: Any, shape: mi.DictType, path: str) -> Any:
        if not isinstance(data, Mapping):
            raise InputError(f"this should be a table, such as {{ name = value }}, not {scalars.shown(data)}")
        if not (shape.min_length or 0) <= len(data) <= (limit := shape.max_length or 10_000):
            raise InputError(f"this should have from {shape.min_length or 0} to {limit:,} keys")
        result, seen = {}, set()
        for key, item in data.items():
            name = self.value(key, shape.key_type, path)
            if name is not INVALID and name_key(name) in seen:
                self.collector.fail(f"{name} is given twice", self.place(path))
            elif (
                name is not INVALID
                and (value := self.value(item, shape.value_type, _child_path(path, name))) is not INVALID
            ):
                result[name] = value
                seen.add(name_key(name))
        return result

    def _struct(self, data: Any, shape: mi.StructType, path: str) -> Any:
        if isinstance(data, msgspec.Struct):
            data = plain_data(data)
        fields = {field.encode_name: field for field in shape.fields}
        if isinstance(data, str) and [name for name, field in fields.items() if field.required] == ["name"]:
            data = {"name": data}
        if not isinstance(data, Mapping):
            raise InputError(f"this should be a table of keys and values, not {scalars.shown(data)}")
        # A reader of spreadsheets says itself where each part came from.
        if "where" in fields and isinstance(data.get("where"), str) and (path or data["where"] != self.source):
            return _Reader(data["where"], self.collector).value(data, shape, "")
        known, values = spellings(tuple(fields)), {}
        for key, item in data.items():
            name = key if key in fields else known.get(loose_key(str(key)))
            if name is None:
                meant = COMMON_MISTAKES.get(loose_key(str(key)), str(key))
                hint = suggestion(meant, (other for other in fields if other != "where"), list_up_to=30)
                self.collector.fail(f"there is no key called {scalars.shown(key)}.{hint}", self.place(path))
            elif fields[name].name in values:
                self.collector.fail(f"{name} is given twice", self.place(path))
            elif name != "where":
                values[fields[name].name] = self.value(item, fields[name].type, _child_path(path, name))
        for name, field in fields.items():
            if field.required and field.name not in values:
                self.collector.fail(f"{name} is missing", self.place(path))
        if any(field.required and values.get(field.name, INVALID) is INVALID for field in shape.fields):
            return INVALID
        if "where" in fields:
            values["where"] = self.place(path)
        return shape.cls(**{name: value for name, value in values.items() if value is not INVALID})


def _child_path(path: str, key: str) -> str:
    """As in "exp.victory" or, inside one of a list, "unit 2, cost"."""
    if not path:
        return key
    return f"{path}, {key}" if re.search(r" \d+$", path) else f"{path}.{key}"


def _as_list(data: Any) -> Sequence[Any]:
    """One thing where a list was expected is a list of that."""
    if isinstance(data, list | tuple):
        return data
    return [] if scalars.absent(data) else [data]


def _decimal(data: object, shape: mi.FloatType) -> float:
    try:
        number = float(scalars.text(data).rstrip('"').replace(",", "."))
    except (ValueError, InputError):
        raise InputError(f"this should be a number, not {scalars.shown(data)}") from None
    low = shape.gt if shape.ge is None else shape.ge
    if not (low or 0) <= number <= (shape.le or 0) or number == shape.gt:
        raise InputError(f"this should be between {low} and {shape.le}, not {scalars.shown(data)}")
    return number
