"""The ways in which people write numbers and times, as SQL, and which of them a file uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from icufed.errors import InputError

Kind = Literal["text", "integer", "number", "timestamp", "boolean"]
Examples = Mapping[tuple[Kind, str], str]
"""For each kind, a value that defeats each way to read it, and one of each doubt."""

MISSING = "'', 'na', 'n/a', 'nat', 'none', 'null', '\\n'"
"""How programs write a missing value, in lower case, as a list for SQL."""
_SETTINGS = {"number": "decimal_mark", "timestamp": "date_order"}
_PLAIN_FORMS = {"number": "1234.5", "timestamp": "2024-01-31 13:00", "boolean": "true or false"}
# A value has the first clock whose pattern it holds.
_CLOCKS = (
    ("(?i):.*:.*m", "%I:%M:%S %p"),
    ("(?i):.*m", "%I:%M %p"),
    (r":.*\.", "%H:%M:%S.%f"),
    (":.*:", "%H:%M:%S"),
    (":", "%H:%M"),
)
_NAMED_MONTHS = ("%d/%b/%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_UTC_OFFSET = r"':\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)$'"


@dataclass(frozen=True)
class Spelling:
    """Settings for a file that is ambiguous. Messages name them when the caller passes this."""

    date_order: Literal["day_first", "month_first"] | None = None
    decimal_mark: Literal[".", ","] | None = None

    @classmethod
    def of(cls, settings: Mapping[str, object]) -> Self:
        stated = {name: settings.get(name) for name in _SETTINGS.values()}
        return cls(**{k: v for k, v in stated.items() if v != "detect"})  # type: ignore[arg-type]


def readings(kind: Kind, value: str) -> dict[str, str]:
    """SQL for each way that people write this kind. It gives null where that way does not fit."""
    match kind:
        case "number":
            return {".": _number(value, ".", ","), ",": _number(value, ",", ".")}
        case "timestamp":
            return {"day_first": _time(value, "%d/%m"), "month_first": _time(value, "%m/%d")}
        case "boolean":
            return {"plain": rf"try_cast(regexp_replace({value}, '[.,]0+$', '') as boolean)"}
        case "integer":
            return {"plain": integer(value)}
        case "text":
            return {"plain": value}


def _number(value: str, point: str, thousands: str) -> str:
    marks, minus = f"[{thousands} ]", "\N{MINUS SIGN}"
    grouped = rf"'[{minus}+-]?[1-9]\d{{0,2}}({marks}\d{{3}})+([{point}]\d*)?'"
    ungrouped = f"""case
        when not regexp_matches({value}, '{marks}') then {value}
        when regexp_full_match({value}, {grouped}) then regexp_replace({value}, '{marks}', '', 'g')
    end"""
    return f"try_cast(replace(replace({ungrouped}, '{point}', '.'), '{minus}', '-') as double)"


def _time(value: str, day_and_month: str) -> str:
    # A year must have four digits: DuckDB would read 01/02/24 as a day in the year 1.
    return rf"""(case
        when regexp_matches({value}, '^\d{{4}}[-/]') then case
            when regexp_matches({value}, ':.*[Z+-]')
                then timezone('UTC', try_cast({value} as timestamptz))
            else try_cast({value} as timestamp)
        end
        when regexp_matches({value}, '[ ./-]\d{{4}}\b') then case
            when regexp_matches({value}, '^\s*\d+[./-]\s*\d')
                then {_parsed(value, [f"{day_and_month}/%Y"])}
            else {_parsed(value, _NAMED_MONTHS)}
        end
    end)"""


def _parsed(value: str, days: Sequence[str]) -> str:
    """A format that fails is slow, so a value meets only those with its kind of clock."""
    slashed = rf"regexp_replace(replace({value}, ',', ''), '^(\d+)[.-](\w+)[.-]', '\1/\2/')"
    with_clock = [
        f"when regexp_matches({value}, '{pattern}')"
        f" then try_strptime({slashed}, {[f'{day} {clock}' for day in days]})"
        for pattern, clock in _CLOCKS
    ]
    return f"case {' '.join(with_clock)} else try_strptime({slashed}, {list(days)}) end"


def integer(value: str) -> str:
    """It may be written 7.0, and a missing one NULL or NA."""
    has_digit = rf"regexp_matches(cast({value} as varchar), '\d')"
    return f"cast(case when {has_digit} then {value} end as bigint)"


def has_offset(value: str) -> str:
    return f"regexp_matches({value}, {_UTC_OFFSET})"


def doubts(kind: Kind, value: str, separator: str | None) -> dict[str, str]:
    """SQL that tells whether a value is an example. Each reading is a column of its own name."""
    if kind not in _PLAIN_FORMS:
        return {}
    ways = {name: f'"{name}"' for name in readings(kind, value)}
    is_filled = f"lower({value}) not in ({MISSING})"
    tests = {name: f"{way} is null and {is_filled}" for name, way in ways.items()}
    tests["unreadable"] = f"coalesce({', '.join(ways.values())}) is null and {is_filled}"
    if kind in _SETTINGS:
        tests["two_ways"] = tests["ambiguous"] = " != ".join(ways.values())
    if kind == "number" and separator != ";":
        # Outside semicolon files, 1.234 is what it seems, unless a value has a decimal comma.
        tests["ambiguous"] += f" and contains({value}, ',')"
    if kind == "timestamp":
        tests["zoned"] = has_offset(value)
        tests["unzoned"] = f"contains({value}, ':') and not {has_offset(value)}"
    return tests


def is_unsettled(kind: Kind, examples: Examples, spelling: Spelling | None) -> bool:
    """Whether a later value could change how an earlier one is read."""
    possible = [way for way in _candidates(kind, spelling) if (kind, way) not in examples]
    return len(possible) > 1 and (kind, "two_ways") in examples


def only_reading(kind: Kind, examples: Examples, spelling: Spelling | None) -> str:
    """The way to read every value of this kind. Of several that fit, the first."""
    candidates = _candidates(kind, spelling)
    possible = [way for way in candidates if (kind, way) not in examples]
    advice = f"Write every {kind} like {_PLAIN_FORMS.get(kind)}"
    if (kind, "unreadable") in examples:
        raise InputError(f"cannot read {examples[kind, 'unreadable']} as a {kind}. {advice}.")
    if not possible:
        values = " and ".join(dict.fromkeys(examples[kind, name] for name in candidates))
        raise InputError(f"cannot read {values} as one kind of {kind}. {advice}.")
    if len(possible) > 1 and (kind, "ambiguous") in examples:
        doubt = "decimals or thousands" if kind == "number" else "day first or month first"
        if spelling:
            advice += f", or use --set {_SETTINGS[kind]} with " + " or ".join(map(repr, possible))
        raise InputError(f"{examples[kind, 'ambiguous']} is ambiguous ({doubt}). {advice}.")
    if (kind, "zoned") in examples and (kind, "unzoned") in examples:
        raise InputError(
            f"{examples[kind, 'zoned']} has a UTC offset, but "
            f"{examples[kind, 'unzoned']} has none. Give every time one, or none."
        )
    return possible[0]


def _candidates(kind: Kind, spelling: Spelling | None) -> list[str]:
    chosen = getattr(spelling, _SETTINGS[kind]) if spelling and kind in _SETTINGS else None
    return [chosen] if chosen else list(readings(kind, ""))
