"""Frozen settings <-> plain JSON data. Reading checks every value against its declared type."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints


def to_plain(value: Any, whole: bool = False) -> Any:
    """A mapping becomes a list of pairs. Unless `whole`, fields at their default are omitted."""
    if is_dataclass(value):
        return {k: to_plain(v, whole) for k, v in (vars(value) if whole else chosen(value)).items()}
    if hasattr(value, "_asdict"):
        return {name: to_plain(item, whole) for name, item in value._asdict().items()}
    if isinstance(value, Mapping):
        return [to_plain(pair, whole) for pair in value.items()]
    if isinstance(value, tuple | frozenset):
        items = value if isinstance(value, tuple) else sorted(value)
        return [to_plain(item, whole) for item in items]
    return value


def chosen(value: Any) -> dict[str, Any]:
    """The fields of a dataclass that are not at their default."""
    defaults = {
        f.name: f.default if f.default_factory is MISSING else f.default_factory()
        for f in fields(value)
    }
    return {name: item for name, item in vars(value).items() if item != defaults[name]}


def from_plain(kind: Any, value: Any) -> Any:
    """Raises TypeError or ValueError if the value is not of that kind."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for part in parts:
            with suppress(TypeError, ValueError):
                return from_plain(part, value)
    elif origin is Literal:
        if value in parts:
            return value
    elif origin and isinstance(value, list):
        if origin is Mapping:
            return dict(from_plain(tuple[parts], pair) for pair in value)  # type: ignore[valid-type]
        kinds = [parts[0]] * len(value) if origin is frozenset or parts[-1] is ... else parts
        return origin(from_plain(part, item) for part, item in zip(kinds, value, strict=True))
    elif kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    elif kind in (int, str, bool, NoneType) and type(value) is kind:
        return value
    elif isinstance(value, dict) and (is_dataclass(kind) or hasattr(kind, "_fields")):
        hints = get_type_hints(kind)
        return kind(**{name: from_plain(hints.get(name), item) for name, item in value.items()})
    raise TypeError(kind)
