"""Against a small file in Athena's layout. No real download is at hand."""

import pytest

import omop_mappings
from flows.vocabulary import verify_concepts
from icufed.database import connect
from icufed.errors import CheckError, InputError
from icufed.site import Site

COLUMNS = (
    *("concept_id", "concept_name", "domain_id", "vocabulary_id", "concept_class_id"),
    *("standard_concept", "concept_code", "valid_start_date", "valid_end_date", "invalid_reason"),
)
HEART_RATE, CUFF_PRESSURE, MICROMOLE_PER_LITER = 3027018, 21492241, 8749


@pytest.fixture
def athena(tmp_path):
    """Write a download that agrees with us, but for the changed concepts. None leaves one out."""

    def write(changes):
        mapped = omop_mappings.rows("sources/omop.csv")
        concepts = {int(row["item"]): {} for row in mapped if row["item"].isdigit()}
        described = omop_mappings.rows("dictionary/concepts.csv")
        concepts |= {int(row["concept_id"]): row for row in described}
        lines = ["\t".join(COLUMNS).upper()]
        for key, concept in concepts.items():
            if (change := changes.get(key, {})) is not None:
                usual = {"concept_id": key, "concept_name": '"5 inch', "standard_concept": "S"}
                lines.append("\t".join(str((concept | usual | change).get(c, "")) for c in COLUMNS))
        (tmp_path / "CONCEPT.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path

    return write


def test_an_agreeing_vocabulary_passes(athena):
    verification = verify_concepts(athena({}))
    verification.require_passed()
    assert verification.concept_count > 200


@pytest.mark.parametrize(
    ("key", "change", "fault"),
    [
        (HEART_RATE, None, "not in the download, which may lack LOINC"),
        (HEART_RATE, {"concept_code": "1-1"}, "concept_code is 1-1, and ours 8867-4"),
        (HEART_RATE, {"domain_id": "Drug"}, "domain_id is Drug, and ours Measurement"),
        (CUFF_PRESSURE, {"standard_concept": ""}, "not standard"),
        (MICROMOLE_PER_LITER, {"invalid_reason": "D"}, "no longer valid (D)"),
    ],
)
def test_each_disagreement_is_named(athena, key, change, fault):
    verification = verify_concepts(athena({key: change}))
    assert verification.faults == {key: fault}
    with pytest.raises(CheckError, match=f"{key}: "):
        verification.require_passed()


def test_a_sites_concepts_are_verified_too(athena, tmp_path):
    site = Site(tmp_path, "csv", [], {}, False, "", {})
    with connect(site.warehouse, read_only=False) as warehouse:
        warehouse.execute("""create schema omop; create table omop.person as
            select unnest([0, null, 8507, 2000000001]) as gender_concept_id""")
    assert list(verify_concepts(athena({}), site).faults) == [2000000001]


def test_a_folder_that_is_no_download_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"Found no CONCEPT\.csv in"):
        verify_concepts(tmp_path)
    (tmp_path / "concept.csv").write_text("concept_id,concept_name\n1,a\n")
    with pytest.raises(InputError, match="as Athena writes it, with tabs"):
        verify_concepts(tmp_path)
