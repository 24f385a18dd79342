"""A study's YAML as its author meant it, where YAML 1.1 would read something else."""

import re
from typing import Any

import yaml

from icufed.errors import InputError

_TEXT, _INTEGER = "tag:yaml.org,2002:str", "tag:yaml.org,2002:int"
_MERGE = "<<"
# The keys under these, and the values of the next, are the user's own words, and stay as typed.
_NAMED = ("arms", "sites")
_FREE_TEXT = ("client", "input", "title")
_CASED = ("time_zone",)


def read_as_meant(text: str) -> Any:
    """Our own words match in any case, `no` and `007` stay names, and no key may be repeated."""
    # Text from a web page has no-break spaces, which YAML does not take for indentation.
    loader = yaml.SafeLoader(re.sub(r"(?m)(^ *|:)(\xa0[\xa0 ]*)", _as_spaces, text))
    if (root := loader.get_single_node()) is None:
        return None
    _mend(root, "", set())
    return loader.construct_document(root)


def _as_spaces(found: re.Match[str]) -> str:
    return found[1] + " " * len(found[2])


def _mend(node: yaml.Node, key: str, seen: set[yaml.Node]) -> None:
    if node in seen:
        return
    seen.add(node)
    if isinstance(node, yaml.MappingNode):
        _mend_mapping(node, key, seen)
    elif isinstance(node, yaml.SequenceNode):
        for entry in node.value:
            _mend(entry, key, seen)
    elif key in (*_NAMED, *_FREE_TEXT, *_CASED):
        node.tag = _TEXT if node.value else node.tag
    elif re.fullmatch(r"\d+", node.value):  # YAML reads 010 as eight.
        node.tag, node.value = _INTEGER, str(int(node.value))
    elif re.fullmatch(r"-?\d+,\d+", node.value):
        raise _comma_in_number(node)
    else:
        node.value = node.value.strip().lower()


def _mend_mapping(node: yaml.MappingNode, parent: str, seen: set[yaml.Node]) -> None:
    names: set[str] = set()
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode) or key.value == _MERGE:
            _mend(value, parent, seen)
            continue
        key.tag = _TEXT
        if parent not in _NAMED:
            # Between braces, 0,05 is the value 0 and then an empty key 05.
            if key.value.isdigit() and not value.value:
                raise _comma_in_number(key)
            key.value = key.value.lower()
        if key.value in names:
            raise InputError(f"Line {key.start_mark.line + 1} repeats '{key.value}'.")
        names.add(key.value)
        _mend(value, "" if parent in _NAMED else key.value, seen)


def _comma_in_number(node: yaml.Node) -> InputError:
    return InputError(
        f"Line {node.start_mark.line + 1} has a comma in a number. Write it like 0.05 or 1000."
    )
