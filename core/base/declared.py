"""Values checked against their declared types, whether they come from Python or from JSON.

A type may carry a mark, as in `Annotated[int, Within(2, 100)]` or `Annotated[str, Named.CLASS]`.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from numbers import Integral, Real
from types import NoneType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeAliasType,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from .language import Refusal, Text
from .progress import each

SHOWN_CHARACTERS = 60  # of a value that is refused
LONG_LIST = 1000


class Within(NamedTuple):
    least: float
    most: float


class Named(Enum):
    """What a string is the name of."""

    CLASS = 1
    COLUMN = 2


@cache
def types_of(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


def _meant(kind: Any) -> Any:
    """What the name from a `type` statement stands for. Any other type stands for itself."""
    return _meant(kind.__value__) if isinstance(kind, TypeAliasType) else kind


def choices_of(literal: Any) -> tuple[Any, ...]:
    return get_args(_meant(literal))


def defaults_of(record: Any) -> dict[str, Any]:
    return {
        f.name: f.default if f.default_factory is MISSING else f.default_factory()
        for f in fields(record)
    }


def checked_fields(record: Any, values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Some fields of a dataclass or a named tuple, each as its declared type."""
    types = types_of(record)
    for name in values.keys() - types.keys():
        raise Refusal(
            "There is no setting {name}. Choose from: {names}.",
            name=f"{prefix}{name}",
            names=[*types],
        )
    return {name: checked(types[name], value, prefix + name) for name, value in values.items()}


def checked(kind: Any, value: Any, name: str) -> Any:
    """The value as that type, or a Refusal that names the setting."""
    kind = _meant(kind)
    origin, parts = get_origin(kind), get_args(kind)
    is_list = isinstance(value, list | tuple | set | frozenset | range | np.ndarray)
    if origin is Annotated:
        limits = parts[1]
        if not isinstance(limits, Within) or (
            isinstance(value, Real) and limits.least <= cast(float, value) <= limits.most
        ):
            return checked(parts[0], value, name)
    elif origin is Union:
        if value is None and NoneType in parts:
            return None
        # The last alternative is the one with parts of its own, whose refusal says the most.
        *others, last = (_meant(part) for part in parts if part is not NoneType)
        is_single = isinstance(value, str) or (get_origin(last) is tuple and not is_list)
        return checked(others[0] if others and is_single else last, value, name)
    elif origin is Literal:
        if isinstance(value, str | Real) and value in parts:
            return parts[parts.index(value)]
    elif origin is Mapping:
        if is_list or isinstance(value, Mapping):
            pairs = value.items() if isinstance(value, Mapping) else value
            return dict(checked(tuple[parts], pair, name) for pair in pairs)  # type: ignore[valid-type]
    elif origin:
        is_open = origin is frozenset or parts[-1] is ...
        if is_list and (is_open or len(value) == len(parts)):
            kinds = [parts[0]] * len(value) if is_open else parts
            pairs = zip(each(kinds) if len(kinds) > LONG_LIST else kinds, value, strict=True)
            return origin(checked(k, item, name) for k, item in pairs)
    elif kind in _SCALARS:
        fits = isinstance(value, _SCALARS[kind][0]) and (kind is bool or type(value) is not bool)
        if fits and (kind is not float or math.isfinite(value)):
            return kind(value)
    elif isinstance(value, Mapping | kind):
        given = (
            value if isinstance(value, Mapping) else {n: getattr(value, n) for n in types_of(kind)}
        )
        return kind(
            **checked_fields(kind, given, f"{name}." if name not in ("", "settings") else "")
        )
    raise _misfit(kind, value, name)


# What each plain type accepts. A column or a label may be given as a number.
_SCALARS: dict[type, tuple[Any, Text]] = {
    bool: (bool | np.bool_, Text("true or false")),
    int: (Integral, Text("a whole number")),
    float: (Real, Text("a number")),
    str: (str | Real, Text("a name")),
}


def _misfit(kind: Any, value: Any, name: str) -> Refusal:
    return Refusal(
        "The setting {name} cannot be {value}. Give {expected}.",
        name=name,
        value=str(value)[:SHOWN_CHARACTERS],
        expected=_described(kind),
    )


def _described(kind: Any) -> Text:
    kind = _meant(kind)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated and isinstance(parts[1], Within):
        least, most = (f"{limit:.10g}" for limit in parts[1])
        return Text(
            "{kind} from {least} to {most}", kind=_described(parts[0]), least=least, most=most
        )
    if origin is Literal:
        return Text("one of {values}", values=[*map(str, parts)])
    if origin is Mapping:
        return Text("a map, as a dict or a list of pairs")
    if origin is tuple and parts[-1] is not ...:
        return Text("a list of {count} values", count=len(parts))
    if origin:
        return Text("a list")
    return _SCALARS[kind][1] if kind in _SCALARS else Text("{text}", text=kind.__name__)


class _GoneError(Exception):
    """A name that is to be dropped, together with what was said about it."""


def with_names(kind: Any, value: Any, change: Callable[[Named, str], str | None]) -> Any:
    """A copy with each marked name changed. Where `change` gives None, a map loses that entry,
    and any other field returns to its default.
    """
    kind = _meant(kind)
    origin, parts = get_origin(kind), get_args(kind)
    if not value or not _has_names(kind):
        return value
    if origin is Annotated:
        if (name := change(parts[1], value)) is None:
            raise _GoneError
        return name
    if origin is Union:
        [named] = filter(_has_names, parts)
        return (
            value
            if get_origin(_meant(named)) is Mapping and isinstance(value, str)
            else with_names(named, value, change)
        )
    if origin is tuple:
        kinds = [parts[0]] * len(value) if parts[-1] is ... else parts
        return tuple(with_names(k, item, change) for k, item in zip(kinds, value, strict=True))
    kept = {}
    for key, item in value.items() if origin else vars(value).items():
        with suppress(_GoneError):
            if origin:
                kept[with_names(parts[0], key, change)] = with_names(parts[1], item, change)
            else:
                kept[key] = with_names(types_of(kind)[key], item, change)
    return kept if origin else kind(**kept)


@cache
def _has_names(kind: Any) -> bool:
    kind = _meant(kind)
    parts = (
        types_of(kind).values() if isinstance(kind, type) and is_dataclass(kind) else get_args(kind)
    )
    return isinstance(kind, Named) or any(map(_has_names, parts))
