"""What a hospital's own files must agree on. Each fault here would otherwise lose rows quietly."""

import duckdb

from icufed.errors import InputError
from icufed.spelling import MISSING

_SEXES = "'f', 'female', 'woman', 'm', 'male', 'man', 'u', 'o', 'other', 'x', 'diverse'"
_UNKNOWN = f"{MISSING}, 'nan', 'unknown', '?', '-'"
# What is left of an id once a spreadsheet has had it.
_BARE_ID = r"regexp_replace(lower(stay_id), '^0+|[.,]0+$', '', 'g')"
_STAY_IDS = "(select distinct stay_id from raw.events union select stay_id from raw.drugs)"

# A query that finds an example of the fault, and the message that its columns fill.
_CSV_FAULTS = {
    r"""select id from (select unnest([patient_id, stay_id]) as id from raw.stays)
    where regexp_full_match(id, '\d[.,]\d+E\+\d+')""": (
        "The stays file has the id {}, which a spreadsheet has rounded. Export the ids as text."
    ),
    f"select sex from raw.stays where lower(sex) not in ({_SEXES}, {_UNKNOWN})": (
        "The stays file has the sex '{}'. Write female or male (F or M), or leave it empty."
    ),
    f"select age from raw.stays where age_years is null and lower(age) not in ({_UNKNOWN})": (
        "The stays file has the age '{}'. Write a number of years, or leave it empty."
    ),
    **{
        f"""select min(stay_id) filter (is_{end}_a_day) from raw.stays
        having bool_or(is_{end}_a_day) and bool_and(is_{end}_a_day or {column} is null)""": (
            f"The stays file gives the day of {end} but not the time, as for stay {{}}. Add it."
        )
        for end, column in (("admission", "admitted_at"), ("discharge", "discharged_at"))
    },
    f"""select strays.stay_id, listed.stay_id
    from (select stay_id, {_BARE_ID} as bare from {_STAY_IDS} anti join raw.stays using (stay_id))
        as strays
    join (select stay_id, {_BARE_ID} as bare from raw.stays) as listed using (bare)""": (
        "Events or drugs name the stay '{}', which the stays file writes as '{}'. Ids are text, "
        "leading zeros included: write them alike in every file."
    ),
    "select count(*) from raw.events having count(*) = 0": (
        "No row of the events file has an item that the mapping names. Compare their item columns."
    ),
    """select min(stay_id) from raw.events
    having not bool_or(stay_id in (select stay_id from raw.stays where stay_id is not null))""": (
        "No event belongs to a listed stay: the stays file lacks '{}' and all the others. Use the "
        "same stay_id in every file."
    ),
}
_OMOP_FAULTS = {
    # The CDM's convention for an unknown time is midnight, which would reveal a day's values early.
    """select count(*) from raw.measurement having count(*) > 0 and not exists (
        from raw.measurement
        where timezone(getvariable('zone'), timezone('UTC', measurement_datetime))::time > '00:00'
    )""": (
        "No measurement has a time of day: measurement_datetime is always empty or midnight. "
        "Hourly scores need it."
    ),
}
FAULTS = {"csv": _CSV_FAULTS, "omop": _OMOP_FAULTS}


def check_export(warehouse: duckdb.DuckDBPyConnection, source: str, zone: str | None) -> None:
    """`zone` is where the times were recorded, if they have been converted from it to UTC."""
    warehouse.execute("set variable zone = ?", [zone or "UTC"])
    for query, message in FAULTS.get(source, {}).items():
        for example in warehouse.sql(f"{query} order by all limit 1").fetchall():
            raise InputError(message.format(*example))
