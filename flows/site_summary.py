"""What a build made, in a few lines for the terminal."""

from expectations.gate import REPORT
from icufed.database import connect
from icufed.site import Site


def site_summary(site: Site) -> str:
    with connect(site.warehouse) as warehouse:
        [(stays, persons)] = warehouse.sql(
            "select count(*), count(distinct person_id) from clinical.icu_stay"
        ).fetchall()
        [(mapped, unmapped, rejected)] = warehouse.sql(
            "select sum(mapped), sum(unmapped), sum(rejected) from quality.row_counts"
        ).fetchall()
        kind = "synthetic stays" if site.is_synthetic else "stays"
        lines = [
            f"{site.folder}: {stays:,} {kind} of {persons:,} persons",
            f"Values: {mapped:,} mapped, {unmapped:,} unmapped, {rejected:,} rejected",
        ]
        for task in site.tasks:
            label, meaning = (
                ("label", "succeeded") if task == "weaning" else ("label_6h", "within 6 h of onset")
            )
            [(rows, eligible, positive)] = warehouse.execute(
                f"select count(*), count(*) filter (is_eligible), count(*) filter ({label} = 1) "
                "from read_parquet(?)",
                [str(site.features(task))],
            ).fetchall()
            lines.append(f"{task}: {rows:,} rows, {eligible:,} eligible, {positive:,} {meaning}")
            if task == "weaning":
                [(episodes,)] = warehouse.sql(
                    "select count(*) from clinical.peep_episode"
                ).fetchall()
                if episodes > rows:
                    lines.append(
                        f"  {episodes - rows:,} more PEEP reductions are left out, as when too few "
                        "inputs are charted. `icufed explain` tells why."
                    )
    return "\n".join([*lines, f"Site report: {site.folder / REPORT}"])
