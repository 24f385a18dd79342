"""Errors that the user can act on. The command prints their message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class IcufedError(Exception):
    exit_code = 1


class InputError(IcufedError):
    """A file, folder or setting is wrong. The message says what, where, and what to do."""

    exit_code = 2


class CheckError(IcufedError):
    """A leakage or quality check failed. The message names the check."""

    exit_code = 3


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest valid one or else all of them."""
    choices = {choice.lower(): choice for choice in known}
    if nearest := get_close_matches(name.lower(), choices, n=1):
        hint = f"Did you mean '{choices[nearest[0]]}'?"
    else:
        hint = f"Choose from: {', '.join(choices.values())}."
    return InputError(f"Unknown {kind} '{name}'. {hint}")
