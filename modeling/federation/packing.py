"""Typed records as two arrays: JSON, and the bytes of the arrays that it refers to. No pickle."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, TypeAdapter

from modeling.learning import Arrays


def pack(record: object) -> Arrays:
    """Dataclasses, models, mappings, sequences, arrays and scalars, nested in any way."""
    data = bytearray()
    starts: dict[bytes, int] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            raw = value.tobytes()
            if raw not in starts:
                starts[raw] = len(data)
                data.extend(raw)
            return {"array": [starts[raw], value.dtype.str, value.shape]}
        if isinstance(value, BaseModel):
            value = value.model_dump()
        elif is_dataclass(value):
            value = {field.name: getattr(value, field.name) for field in fields(value)}
        if isinstance(value, Mapping):
            return {"pairs": [plain(pair) for pair in value.items()]}
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    document = json.dumps(plain(record), separators=(",", ":")).encode()
    return {"document": np.frombuffer(document, np.uint8), "data": np.frombuffer(data, np.uint8)}


def unpack(arrays: Arrays, kind: Any) -> Any:
    """The record, validated as a `kind`. Anything else raises ValueError."""

    def restored(tagged: dict[str, Any]) -> Any:
        if "pairs" in tagged:
            pairs = tagged["pairs"]
            return {tuple(key) if isinstance(key, list) else key: value for key, value in pairs}
        start, dtype, shape = tagged["array"]
        if np.dtype(dtype).kind not in "biuf":
            raise ValueError("Only numbers are accepted in arrays.")
        return np.frombuffer(arrays["data"], dtype, math.prod(shape), start).reshape(shape).copy()

    try:
        content = json.loads(arrays["document"].tobytes(), object_hook=restored)
        return _adapter(kind).validate_python((content,))[0]
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("This is not a packed record.") from error


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Only an outer type that is no dataclass can be given a config.
    return TypeAdapter(tuple[kind], config=ConfigDict(arbitrary_types_allowed=True))
