"""The rebuild proof: delete all that was not known at t, build again, and compare the inputs at t.

Each sampled row gets a twin of its person, under new ids, so that one rebuild serves all of them.
"""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from expectations.features import Features, quoted
from expectations.gates import without_values
from expectations.lineage.parsing import UnverifiableError, parents_of
from expectations.lineage.proof import PROVED_PREFIXES
from expectations.lineage.rules import rules
from expectations.project import Model, Project
from expectations.results import Check, Result, some_of
from expectations.session import prepare
from icufed.database import connect
from icufed.site import WAREHOUSE, Site

CHECK = Check(
    "rebuild_gives_same_inputs",
    "rebuild",
    "error",
    "An input that changes when everything unknown at its time is deleted has used the future.",
)
SAMPLED_PERSONS = 400
ROWS_PER_SITUATION = 60

_IDS = ("person_id", "visit_id", "stay_id")
# Where leaks bite. Each is true of a `candidate` row, given one `event` of its person.
_SITUATIONS = {
    "a result is drawn but not yet known": "event.occurred_at <= t and event.is_known_at > t",
    "a result is recent": "event.is_laboratory"
    " and event.occurred_at between t - interval 1 hour and t",
    "a span is running": "event.occurred_at <= t and event.ended_at > t",
    "a pressor is running": "event.kind = 'pressor'"
    " and event.occurred_at between t - interval 4 hour and t + interval 1 hour",
    "ventilation is about to change": "event.kind in ('ventilation', 'airway_procedure')"
    " and event.occurred_at between t and t + interval 2 hour",
    "a weight is still to come": "event.variable = 'weight' and event.occurred_at > t",
    "a pressor runs before the first weight": "event.kind = 'pressor'"
    " and event.occurred_at <= t and t < event.first_weight_at",
    "another stay is still to come": "event.stay_id <> candidate.stay_id and event.occurred_at > t",
}


def prove_rebuild(site: Site, project: Project, task: str) -> Result:
    # The compiled SQL names its database, so the scratch one must have the same name.
    with (
        TemporaryDirectory(prefix=".rebuild-", dir=site.folder) as folder,
        connect(Path(folder) / WAREHOUSE, read_only=False) as scratch,
    ):
        try:
            return _prove(site, project, task, scratch)
        except UnverifiableError as error:
            return Result(CHECK, task, "not verified", str(error))
        except duckdb.Error as error:
            return Result(CHECK, task, "not verified", f"it did not run: {without_values(error)}")


def _prove(site: Site, project: Project, task: str, scratch: duckdb.DuckDBPyConnection) -> Result:
    path = str(site.warehouse).replace("'", "''")
    scratch.execute(f"attach '{path}' as built (read_only)")
    prepare(scratch, site)
    features = Features.open(site, task, scratch)
    if not _sample(scratch, features):
        return Result(CHECK, task, "nothing to check")
    model = project.named(task)
    # Weaning inputs are strictly before the reduction.
    _Rebuild(scratch, project, "<=" if features.is_hourly else "<").build(model)
    rebuilt = _name(model)
    proved = [name for name in features.columns if name.startswith(PROVED_PREFIXES)]
    made = set(scratch.sql(f"from {rebuilt}").columns)
    differs = [
        f"bool_or(old.{quoted(name)} is distinct from new.{quoted(name)})"
        if name in made
        else "true"
        for name in proved
    ]
    [(has_lost_rows, *verdicts)] = scratch.sql(f"""
        select {", ".join(["bool_or(new.stay_id is null)", *differs])}
        from samples
        inner join features as old on samples.stay_id = old.stay_id and samples.t = old.predicted_at
        inner join twin_ids on samples.twin = twin_ids.twin and samples.stay_id = twin_ids.old_id
        left join {rebuilt} as new on twin_ids.new_id = new.stay_id and samples.t = new.predicted_at
    """).fetchall()
    if has_lost_rows:
        detail = (
            f"{task} loses rows that its given rows have, so which it keeps depends on the future"
        )
        return Result(CHECK, task, "failed", detail)
    if changed := [name for name, has_changed in zip(proved, verdicts, strict=True) if has_changed]:
        return Result(CHECK, task, "failed", f"{some_of(changed)} changed")
    return Result(CHECK, task, "passed", f"{len(proved)} columns identical")


def _sample(scratch: duckdb.DuckDBPyConnection, features: Features) -> bool:
    """Make `samples` (twin, person_id, stay_id, t) and `twin_ids` (twin, old_id, new_id)."""
    label = "label_6h" if features.is_hourly else "label"
    scratch.execute(f"""
        create temp table candidates as
        select person_id, stay_id, predicted_at as t, {label} = 1 as is_positive
        from features
        where person_id in (
            select person_id from features group by person_id
            qualify row_number() over (partition by max({label}) order by hash(person_id))
                <= {SAMPLED_PERSONS // 2}
        );
        create temp table their_events as
        select
            *,
            known_at(occurred_at, stored_at, is_laboratory) as is_known_at,
            min(occurred_at) filter (variable = 'weight') over (partition by person_id)
                as first_weight_at
        from built.staging.events
        -- Monitors give most of the events, and none of the situations.
        where person_id in (select person_id from candidates) and kind <> 'vital'
    """)
    situations = [
        "true",
        "is_positive",
        "t = (select min(t) from candidates where stay_id = candidate.stay_id)",
        *(
            "exists (from their_events as event"
            f" where event.person_id = candidate.person_id and {condition})"
            for condition in _SITUATIONS.values()
        ),
    ]
    # Each person's first pick comes before anyone's second, so that no long stay fills the sample.
    picks = [
        f"""(
            select person_id, stay_id, t from candidates as candidate where {situation}
            order by
                row_number() over (partition by person_id order by hash(stay_id, t, {number})),
                hash(person_id, {number})
            limit {ROWS_PER_SITUATION}
        )"""
        for number, situation in enumerate(situations)
    ]
    scratch.execute(f"""
        create temp table samples as
        select row_number() over (order by stay_id, t) as twin, * from ({" union ".join(picks)});
        -- New ids keep their order, which breaks ties in the project's SQL.
        create temp table twin_ids as
        select twin, old_id, row_number() over (order by twin, old_id) as new_id
        from (
            select distinct twin, unnest([{", ".join(f"stays.{name}" for name in _IDS)}]) as old_id
            from samples
            inner join built.staging.stays on samples.person_id = stays.person_id
        )
    """)
    return bool(scratch.sql("from samples limit 1").fetchall())


def _name(model: Model) -> str:
    return f"{quoted(model.schema)}.{quoted(model.table)}"


@dataclass
class _Rebuild:
    scratch: duckdb.DuckDBPyConnection
    project: Project
    before: str
    """How a time that is known compares with t."""
    done: set[str] = field(default_factory=set)

    def build(self, model: Model) -> None:
        if _name(model) in self.done:
            return
        self.done.add(_name(model))
        kind, query = "table", self._known_part(model)
        if query is None:
            try:
                parents = parents_of(model, self.project)
            except UnverifiableError as error:
                raise UnverifiableError(f"{model.name} {error}") from error
            for parent in parents:
                self.build(parent)
            kind, query = "view" if model.materialization == "view" else "table", model.sql
        self.scratch.execute(f"create schema if not exists {quoted(model.schema)}")
        self.scratch.execute(f"create {kind} {_name(model)} as ({query}\n)")

    def _known_part(self, model: Model) -> str | None:
        """What was known of a table that the rebuild starts from. None for one that it builds."""
        given = rules().given_rows
        if time := given.known_at.get(model.name):
            return self._cut(model, f"{time} <= t", _others(model, given.only))
        if model.kind == "seed" or model.name == "item_mapping":
            return f"from built.{_name(model)}"
        if model.kind == "source":
            return f"from built.{_name(model)} where false"
        if model.name == "events":
            times = {name: f"{name} {self.before} t" for name in ("ended_at", "stored_at")}
            known = f"known_at(occurred_at, stored_at, is_laboratory) {self.before} t"
            return self._cut(model, known, times)
        if model.name == "stays":
            ends = ("discharged_at", "hospital_discharged_at", "died_at")
            kept = _others(model, rules().roots["stays"].only or [])
            kept |= {name: f"{name} {self.before} t" for name in ends}
            kept["died_on"] = "died_on < cast(t as date)"
            kept["has_died_at_discharge"] = kept["discharged_at"]
            return self._cut(model, "admitted_at <= t", kept)
        return None

    def _cut(self, model: Model, is_known: str, is_kept: dict[str, str]) -> str:
        """Each twin's known rows. A column of `is_kept` is blank unless its condition holds."""
        ids = [name for name in _IDS if name in model.columns]
        changed = [
            *(f"new_{name}.new_id as {name}" for name in ids),
            *(
                f"case when {condition} then original.{quoted(name)} end as {quoted(name)}"
                for name, condition in is_kept.items()
            ),
        ]
        joins = "".join(
            f" left join twin_ids as new_{name}"
            f" on samples.twin = new_{name}.twin and original.{name} = new_{name}.old_id"
            for name in ids
        )
        return f"""
            select original.* replace ({", ".join(changed)})
            from built.{_name(model)} as original
            inner join samples on original.{ids[0]} = samples.{ids[0]} {joins}
            where {is_known}
        """


def _others(model: Model, known: list[str]) -> dict[str, str]:
    return {name: "false" for name in model.columns if name not in known}
