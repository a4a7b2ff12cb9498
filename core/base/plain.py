"""Frozen settings -> plain JSON data. `declared.checked` reads them back."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from .declared import defaults_of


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
    defaults = defaults_of(value)
    return {name: item for name, item in vars(value).items() if item != defaults[name]}
