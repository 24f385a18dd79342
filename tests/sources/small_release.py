"""Write a few made-up patients in a source's own layout, and build a site from them."""

import csv
import gzip
from collections import defaultdict

from dbt_project.loading.layout import declared_tables
from dbt_project.runner import run_dbt
from dbt_project.settings import tasks_to_build, validated
from icufed.database import connect
from icufed.site import Site


class Release:
    def __init__(self, source):
        self.source, self.rows = source, defaultdict(list)

    def add(self, table, **row):
        self.rows[table].append(row)

    def write(self, folder, names, encoding="utf-8"):
        """`names` gives some tables' paths. Every header is in upper case and in reverse order."""
        for table in declared_tables(self.source):
            rows = self.rows[table.name]
            columns = list(dict.fromkeys([*table.types, *(name for row in rows for name in row)]))
            path = folder / names.get(table.name, f"{table.name}.csv")
            path.parent.mkdir(parents=True, exist_ok=True)
            opener = gzip.open if path.suffix.lower() == ".gz" else open
            with opener(path, "wt", encoding=encoding, newline="") as file:
                writer = csv.DictWriter(file, columns[::-1])
                writer.writerow({column: column.upper() for column in columns})
                writer.writerows(rows)
        return folder


class Built:
    """A site's warehouse. Building it also runs the dbt unit tests of the source's folder."""

    def __init__(self, source, files, folder, **settings):
        site = Site(
            folder, source, tasks_to_build(source), validated(source, settings), False, "", {}
        )
        selected = ["resource_type:seed", "resource_type:model", "test_type:data"]
        selected.append(f"test_type:unit,path:staging/{source}")
        build = ["build", "--indirect-selection", "empty", "--select", *selected]
        run_dbt(site, build, input_folder=files)
        self.site = site

    def rows(self, query):
        with connect(self.site.warehouse) as warehouse:
            warehouse.execute("set file_search_path = ?", [str(self.site.folder)])
            return warehouse.sql(query).fetchall()

    def values(self, stay, variable):
        """Minutes from admission to each value and to when it was known, and the value."""
        return self.rows(f"""
            select date_diff('minute', admitted_at, measurement_datetime),
                date_diff('minute', admitted_at, available_datetime), value_as_number
            from omop.measurement
            join clinical.icu_stay on visit_detail_id = stay_id
            join dictionary.variables on measurement_concept_id = concept_id
            where stay_id = {stay} and variable = '{variable}' order by all""")

    def doses(self, stay):
        """Each drug record's start and end, in minutes from admission, and its rate."""
        return self.rows(f"""
            select variable, date_diff('minute', admitted_at, drug_exposure_start_datetime),
                date_diff('minute', admitted_at, drug_exposure_end_datetime), rate_ug_kg_min
            from omop.drug_exposure
            join clinical.icu_stay on visit_detail_id = stay_id
            join dictionary.variables on drug_concept_id = concept_id
            where stay_id = {stay} order by 2, 1""")

    def scores(self, stay, organ, clock="event"):
        """An organ's score in each hour of a stay."""
        query = f"""select {organ} from clinical.sofa_by_clock
            where stay_id = {stay} and clock = '{clock}' order by ends_at"""
        return [score for (score,) in self.rows(query)]

    def rejected(self, item):
        query = f"select reason, row_count from quality.rejected_rows where item = '{item}'"
        return dict(self.rows(query))
