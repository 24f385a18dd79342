"""Verify the concepts that we use against a vocabulary downloaded from OHDSI's Athena."""

import glob
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import duckdb

import omop_mappings
from icufed.database import connect
from icufed.errors import CheckError, InputError
from icufed.site import Site

COMPARED = ("domain_id", "vocabulary_id", "concept_code")
FIELDS = ("concept_id", "concept_name", *COMPARED, "standard_concept", "invalid_reason")

Concept = dict[str, str]


@dataclass(frozen=True)
class Verification:
    concept_count: int
    faults: dict[int, str]
    """What is wrong, by concept id."""

    def __str__(self) -> str:
        agreeing = self.concept_count - len(self.faults)
        summary = f"{agreeing} of {self.concept_count} concepts agree with the vocabulary."
        return "\n".join([summary, *(f"  {key}: {fault}" for key, fault in self.faults.items())])

    def require_passed(self) -> None:
        if self.faults:
            raise CheckError(str(self))


def verify_concepts(athena_folder: Path, site: Site | None = None) -> Verification:
    """Each concept must exist, be valid and standard, and have the domain and code we give it."""
    used = {int(concept["concept_id"]): concept for concept in _used(site)}
    used.pop(0, None)
    official = _read(_concept_file(athena_folder), list(used))
    faults = {key: "; ".join(_faults(used[key], official.get(key))) for key in sorted(used)}
    return Verification(len(used), {key: fault for key, fault in faults.items() if fault})


def _used(site: Site | None) -> Iterator[Concept]:
    """Bare ids first, and then the concepts that we describe."""
    if site:
        yield from ({"concept_id": key} for key in _written_by(site))
    for row in omop_mappings.rows("sources/omop.csv"):
        yield from ({"concept_id": row[name]} for name in ("item", "value") if row[name].isdigit())
    for file in sorted((omop_mappings.FOLDER / "dictionary").glob("*.csv")):
        for row in omop_mappings.rows(f"dictionary/{file.name}"):
            keys = (key for name, key in row.items() if name.endswith("concept_id") and key)
            yield from ({"concept_id": key} for key in keys)
    yield from omop_mappings.rows("dictionary/concepts.csv")


def _written_by(site: Site) -> set[str]:
    with connect(site.warehouse) as warehouse:
        columns = warehouse.sql("""
            select table_name, column_name from information_schema.columns
            where table_schema = 'omop' and ends_with(column_name, 'concept_id')""").fetchall()
        query = " union ".join(f"select {column} from omop.{table}" for table, column in columns)
        return {str(key) for (key,) in warehouse.sql(query).fetchall() if key is not None}


def _concept_file(folder: Path) -> Path:
    for file in sorted(folder.glob("*")):
        if file.name.lower() == "concept.csv":
            return file
    raise InputError(f"Found no CONCEPT.csv in {folder}. Name the unpacked Athena download.")


def _read(file: Path, keys: list[int]) -> dict[int, Concept]:
    # Athena separates by tabs and quotes nothing, so a name may hold a lone quotation mark.
    query = f"""
        select {", ".join(FIELDS)}
        from read_csv(?, sep = '\t', quote = '', escape = '', header = true, all_varchar = true)
        where cast(concept_id as bigint) in (select unnest(?))"""
    try:
        with connect() as connection:
            rows = connection.execute(query, [glob.escape(str(file)), keys]).fetchall()
    except duckdb.Error as error:
        raise InputError(
            f"Cannot read {file} as Athena writes it, with tabs and the columns "
            f"{', '.join(FIELDS)}: {str(error).splitlines()[0]}"
        ) from error
    return {int(row[0]): dict(zip(FIELDS, row, strict=True)) for row in rows}


def _faults(ours: Concept, official: Concept | None) -> Iterator[str]:
    if not official:
        vocabulary = ours.get("vocabulary_id") or "its vocabulary"
        yield f"not in the download, which may lack {vocabulary}"
        return
    if official["invalid_reason"]:
        yield f"no longer valid ({official['invalid_reason']})"
    if official["standard_concept"] != "S":
        yield "not standard"
    for field in COMPARED:
        if ours.get(field) and ours[field] != official[field]:
            yield f"{field} is {official[field]}, and ours {ours[field]}"
