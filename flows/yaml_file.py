"""Read a YAML file into a pydantic model, with one clear message for whatever is wrong."""

from collections.abc import Sequence
from pathlib import Path
from types import UnionType
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from flows.typed_yaml import read_as_meant
from icufed.errors import InputError, unknown_name

_UNION_MEMBERS = ("bool", "int", "float", "str")


def load_yaml_model[Model: BaseModel](path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate(read_as_meant(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except yaml.YAMLError as error:
        reason = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"{path} is not valid YAML: {reason}") from error
    except ValidationError as error:
        raise InputError(f"{path}: {_explained(error, model)}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _explained(error: ValidationError, model: type[BaseModel]) -> str:
    # A misspelt key is also a missing one. Its spelling is the more useful news.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    path = [str(part) for part in fault["loc"]]
    where = f"In {'.'.join(path[:-1])}: " if len(path) > 1 else ""
    match fault["type"]:
        case "extra_forbidden":
            return f"{where}{unknown_name('key', path[-1], _keys_at(model, path[:-1]))}"
        case "missing":
            return f"{where}The key '{path[-1]}' is missing."
        case "value_error":
            message = str(fault["ctx"]["error"])
            return f"In {'.'.join(path)}: {message}" if path else message
        case "model_type" | "dict_type":
            return f"{'.'.join(path) or 'The file'} must hold `key: value` pairs."
        case _ if path[-1] in _UNION_MEMBERS:
            advice = " To compare values, add an arm for each, or set tuning_trials."
            return (
                f"{'.'.join(path[:-1])} takes one value, not {fault['input']!r}."
                f"{advice if 'params' in path else ''}"
            )
        case _:
            return f"{'.'.join(path)} cannot be {fault['input']!r}. {fault['msg']}."


def _keys_at(model: Any, path: Sequence[str]) -> list[str]:
    for key in path:
        fields = getattr(model, "model_fields", None)
        model = fields[key].annotation if fields else get_args(model)[-1]
        if isinstance(model, UnionType):
            model = get_args(model)[0]
    return list(getattr(model, "model_fields", ()))
