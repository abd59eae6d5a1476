"""Validation of a user's TOML tables and settings with Pydantic: the shared field types, and errors as sentences.

A schema is a `TypedDict`, so that validating a table gives just the keys that the user wrote. Pydantic and the schemas
are slow to load, so a module that every command uses imports its schema only when it has a user's input to read.
"""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    FiniteFloat,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    WrapValidator,
)

from simulator.league.errors import UserError, unknown_name_error
from simulator.records.files import cells
from simulator.records.files.problems import Problems

_adapter = cache(TypeAdapter)


def collected(read: Callable[[Any, ValidationInfo], Any]) -> Callable[[Any, ValidationInfo], Any]:
    """`read` as a Pydantic validator. Its `UserError` becomes a `ValueError`, which Pydantic collects."""

    def validator(value: Any, info: ValidationInfo) -> Any:
        try:
            return read(value, info)
        except UserError as error:
            raise ValueError(str(error)) from None

    return validator


def read_by(read: Callable[[Any], Any]) -> PlainValidator:
    """Marks a field whose value is whatever `read` returns for it. `read` raises `UserError` for a bad value."""
    return PlainValidator(collected(lambda value, _: read(value)))


def expecting(sentence: str) -> WrapValidator:
    """Replaces Pydantic's own messages for a field with this sentence, in which `{}` stands for the value."""

    def validator(value: Any, handler: Callable[[Any], Any]) -> Any:
        try:
            return handler(value)
        except ValidationError as error:
            if all(detail["type"] == "value_error" for detail in error.errors()):
                raise
            raise ValueError(sentence.replace("{}", repr(value))) from None

    return WrapValidator(validator)


def one_of(kind: str, choices: Collection[str]) -> AfterValidator:
    """Marks a field that takes one of these words. The error names the nearest."""

    def check(word: str, _: ValidationInfo) -> str:
        if word not in choices:
            raise unknown_name_error(kind, word, choices)
        return word

    return AfterValidator(collected(check))


def cell(kind: cells.Kind) -> Callable[[object], Any]:
    """A function that reads a value as this kind of spreadsheet cell would be read."""

    def read(value: object) -> Any:
        if isinstance(value, Mapping | list | tuple):
            raise UserError("should be one value, not a list or a table.")
        if not (typed := str(value).strip()):
            raise UserError("is empty.")
        try:
            return kind(typed, cells.Context("", [typed]))
        except UserError as error:
            raise UserError(f"{typed[: cells.MAX_TEXT]!r} {error}.") from None

    return read


# Validating the text of a value lets a number be quoted, and keeps `true` from counting as 1.
AS_TEXT = BeforeValidator(lambda value: str(value).strip())
Word = Annotated[str, AS_TEXT, AfterValidator(str.lower)]
Switch = Annotated[bool, AS_TEXT, expecting("{} should be true or false.")]
Text = Annotated[str, read_by(cell(cells.text))]
Whole = Annotated[int, read_by(cell(cells.whole))]
Money = Annotated[int, read_by(cell(cells.money))]


@cache
def setting_type(name: str, kind: type, bounds: tuple[float, ...]) -> Any:
    """The type of a named setting that is typed as text: a switch, a word, or a finite number within any `bounds`."""
    if kind not in (int, float):
        return Annotated[bool, expecting(f"{name} is on or off, not {{}}.")] if kind is bool else str
    finite, words = (int, "whole number") if kind is int else (FiniteFloat, "number")

    def in_bounds(text: str, handler: Callable[[str], float]) -> float:
        value = handler(text)
        if bounds and not bounds[0] <= value <= bounds[1]:
            raise ValueError(f"{name} must be from {bounds[0]:g} to {bounds[1]:g}, not {text}.")
        return value

    return Annotated[finite, expecting(f"{name} is a {words}, not {{}}."), WrapValidator(in_bounds)]


def known_keys(
    table: object,
    keys: Collection[str],
    where: object,
    problems: Problems,
    misplaced: Mapping[str, str] | None = None,
    noun: str = "key",
) -> dict[str, Any]:
    """The part of a table that has these keys. Any other is a problem, with its `misplaced` message if it has one."""
    if not isinstance(table, Mapping):
        problems.add(where, "should be a table of keys and values, under a line in square brackets.")
        return {}
    for key in (key for key in table if key not in keys):
        problems.add(where, (misplaced or {}).get(key) or str(unknown_name_error(noun, str(key), keys)))
    return {key: value for key, value in table.items() if key in keys}


def validate(schema: Any, value: Any, where: object, problems: Problems, context: object = None) -> Any:
    """The value as the schema's type. If it is invalid, every fault is added to `problems` and the result is None."""
    try:
        return _adapter(schema).validate_python(value, context=context)
    except ValidationError as error:
        details = error.errors()
    missing = [str(detail["loc"][-1]) for detail in details if detail["type"] == "missing"]
    # Beside an unknown key, which `known_keys` reports, a missing one is most likely the same key misspelt.
    if missing and value.keys() <= schema.__annotations__.keys():
        problems.add(where, f"needs {' and '.join(missing)}. Its keys are {', '.join(schema.__annotations__)}.")
    # The value under a refused key is not worth a second message.
    refused_keys = {detail["loc"][:-1] for detail in details if detail["loc"][-1:] == ("[key]",)}
    for detail in details:
        if detail["type"] != "missing" and detail["loc"] not in refused_keys:
            keys = [part for part in detail["loc"] if isinstance(part, str) and part != "[key]"]
            problems.add(", ".join([str(where), *keys] if where else keys), _sentence(detail, keys))
    return None


def _sentence(detail: Mapping[str, Any], keys: list[str]) -> str:
    if detail["type"] == "value_error":
        return str(detail["ctx"]["error"])
    if detail["type"] == "dict_type":
        return f"should be a table, under a line that says [{keys[-1]}]."
    return f"cannot be {detail['input']!r}. {detail['msg']}."
