sources:
  - name: omop
    description: An existing OMOP CDM 5.3 or 5.4, as CSV, Parquet or one DuckDB file.
    schema: raw
    config:
      meta: {format: saved, may_be_in_database: true}
    tables:
      - name: person
        description: One row per person.
        columns:
          - {name: person_id, data_type: bigint, description: The key.}
          - {name: gender_concept_id, data_type: bigint, description: Sex.}
          - {name: gender_source_value, data_type: varchar, description: Sex as the source wrote it., config: &optional {meta: {is_optional: true}}}
          - {name: year_of_birth, data_type: bigint, description: Year of birth.}
          - {name: month_of_birth, data_type: bigint, description: Month of birth., config: *optional}
          - {name: day_of_birth, data_type: bigint, description: Day of birth., config: *optional}
          - {name: birth_datetime, data_type: timestamp, description: Birth., config: *optional}
      - name: visit_occurrence
        description: "One row per hospital stay, or per ICU stay where `visit_detail` has none."
        columns:
          - {name: visit_occurrence_id, data_type: bigint, description: The key.}
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: visit_concept_id, data_type: bigint, description: Tells intensive care from other care.}
          - {name: visit_source_concept_id, data_type: bigint, description: The local concept., config: *optional}
          - {name: visit_start_datetime, data_type: timestamp, description: Admission., config: *optional}
          - {name: visit_end_date, data_type: date, description: Day of discharge., config: *optional}
          - {name: visit_end_datetime, data_type: timestamp, description: Discharge., config: *optional}
          - {name: care_site_id, data_type: bigint, description: The unit., config: *optional}
          - {name: visit_source_value, data_type: varchar, description: The admission type in a CDM of ours., config: *optional}
      - name: visit_detail
        description: One row per stay in a unit.
        config:
          meta:
            is_optional: true
        columns:
          - {name: visit_detail_id, data_type: bigint, description: The key.}
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: visit_detail_concept_id, data_type: bigint, description: Tells intensive care from other care.}
          - {name: visit_detail_source_concept_id, data_type: bigint, description: The local concept., config: *optional}
          - {name: visit_detail_start_datetime, data_type: timestamp, description: Admission., config: *optional}
          - {name: visit_detail_end_date, data_type: date, description: Day of discharge., config: *optional}
          - {name: visit_detail_end_datetime, data_type: timestamp, description: Discharge., config: *optional}
          - {name: care_site_id, data_type: bigint, description: The unit., config: *optional}
          - {name: visit_occurrence_id, data_type: bigint, description: The hospital stay.}
          - {name: parent_visit_detail_id, data_type: bigint, description: The stay that this is part of., config: *optional}
          - {name: visit_detail_parent_id, data_type: bigint, description: The same in CDM 5.3., config: *optional}
      - name: care_site
        description: One row per unit.
        config:
          meta:
            is_optional: true
        columns:
          - {name: care_site_id, data_type: bigint, description: The key.}
          - {name: care_site_name, data_type: varchar, description: The unit., config: *optional}
          - {name: care_site_source_value, data_type: varchar, description: The hospital in a CDM of ours., config: *optional}
      - name: death
        description: One row per person who died.
        config:
          meta:
            is_optional: true
        columns:
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: death_date, data_type: date, description: The day.}
          - {name: death_datetime, data_type: timestamp, description: The time., config: *optional}
      - name: cdm_source
        description: What the CDM says of itself.
        config:
          meta:
            is_optional: true
        columns:
          - {name: cdm_source_name, data_type: varchar, description: Its name.}
          - {name: cdm_etl_reference, data_type: varchar, description: Reads icufed in a CDM of ours., config: *optional}
      - name: measurement
        description: "Vital signs, results, settings and cultures."
        config:
          meta:
            item_column: measurement_concept_id
            first_part: 1
            file: 'measurement(/part|/data|/)?([-_]?\d[^/]*)?'
        columns:
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: measurement_concept_id, data_type: bigint, description: What was recorded.}
          - {name: measurement_date, data_type: date, description: The day., config: *optional}
          - {name: measurement_datetime, data_type: timestamp, description: The time., config: *optional}
          - {name: visit_detail_id, data_type: bigint, description: The stay in a unit., config: *optional}
          - {name: measurement_source_concept_id, data_type: bigint, description: The local concept., config: *optional}
          - {name: measurement_source_value, data_type: varchar, description: The local name or code., config: *optional}
          - {name: measurement_type_concept_id, data_type: bigint, description: Tells laboratory results from others., config: *optional}
          - {name: value_as_number, data_type: double, description: The value., config: *optional}
          - {name: value_as_concept_id, data_type: bigint, description: A coded value., config: *optional}
          - {name: value_source_value, data_type: varchar, description: The value as the source wrote it., config: *optional}
          - {name: unit_concept_id, data_type: bigint, description: The unit., config: *optional}
          - {name: unit_source_value, data_type: varchar, description: The unit as the source wrote it., config: *optional}
          - {name: available_datetime, data_type: timestamp, description: When it could be known; our extension., config: *optional}
          - {name: operator_concept_id, data_type: bigint, description: Marks a value beyond a limit., config: *optional}
      - name: observation
        description: Scores and statements about ventilation.
        config:
          meta:
            item_column: observation_concept_id
            is_optional: true
            first_part: 1
            file: 'observation(/part|/data|/)?([-_]?\d[^/]*)?'
        columns:
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: observation_concept_id, data_type: bigint, description: What was recorded.}
          - {name: observation_date, data_type: date, description: The day., config: *optional}
          - {name: observation_datetime, data_type: timestamp, description: The time., config: *optional}
          - {name: visit_detail_id, data_type: bigint, description: The stay in a unit., config: *optional}
          - {name: observation_source_concept_id, data_type: bigint, description: The local concept., config: *optional}
          - {name: observation_source_value, data_type: varchar, description: The local name or code., config: *optional}
          - {name: observation_type_concept_id, data_type: bigint, description: Tells laboratory results from others., config: *optional}
          - {name: value_as_number, data_type: double, description: The value., config: *optional}
          - {name: value_as_concept_id, data_type: bigint, description: A coded value., config: *optional}
          - {name: value_source_value, data_type: varchar, description: The value as the source wrote it., config: *optional}
          - {name: unit_concept_id, data_type: bigint, description: The unit., config: *optional}
          - {name: unit_source_value, data_type: varchar, description: The unit as the source wrote it., config: *optional}
          - {name: available_datetime, data_type: timestamp, description: When it could be known; our extension., config: *optional}
          - {name: value_as_string, data_type: varchar, description: A value in words., config: *optional}
      - name: drug_exposure
        description: Drugs ordered or given.
        config:
          meta:
            is_optional: true
            first_part: 1
            file: 'drug_exposure(/part|/data|/)?([-_]?\d[^/]*)?'
        columns:
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: drug_concept_id, data_type: bigint, description: What was recorded.}
          - {name: drug_exposure_start_date, data_type: date, description: The day., config: *optional}
          - {name: drug_exposure_start_datetime, data_type: timestamp, description: The time., config: *optional}
          - {name: drug_exposure_end_datetime, data_type: timestamp, description: The end., config: *optional}
          - {name: visit_detail_id, data_type: bigint, description: The stay in a unit., config: *optional}
          - {name: drug_source_concept_id, data_type: bigint, description: The local concept., config: *optional}
          - {name: drug_source_value, data_type: varchar, description: The local name or code., config: *optional}
          - {name: available_datetime, data_type: timestamp, description: When it could be known; our extension., config: *optional}
          - {name: drug_exposure_end_date, data_type: date, description: The last day., config: *optional}
          - {name: drug_type_concept_id, data_type: bigint, description: Tells orders from administrations., config: *optional}
          - {name: quantity, data_type: double, description: The amount or the rate., config: *optional}
          - {name: dose_unit_source_value, data_type: varchar, description: Its unit., config: *optional}
          - {name: route_concept_id, data_type: bigint, description: The route., config: *optional}
          - {name: route_source_value, data_type: varchar, description: The route as the source wrote it., config: *optional}
          - {name: rate_ug_kg_min, data_type: double, description: A pressor's rate; our extension., config: *optional}
      - name: procedure_occurrence
        description: "Ventilation, intubation, extubation and cultures."
        config:
          meta:
            item_column: procedure_concept_id
            is_optional: true
            first_part: 1
            file: 'procedure_occurrence(/part|/data|/)?([-_]?\d[^/]*)?'
        columns:
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: procedure_concept_id, data_type: bigint, description: What was recorded.}
          - {name: procedure_date, data_type: date, description: The day., config: *optional}
          - {name: procedure_datetime, data_type: timestamp, description: The time., config: *optional}
          - {name: procedure_end_datetime, data_type: timestamp, description: The end., config: *optional}
          - {name: visit_detail_id, data_type: bigint, description: The stay in a unit., config: *optional}
          - {name: procedure_source_concept_id, data_type: bigint, description: The local concept., config: *optional}
          - {name: procedure_source_value, data_type: varchar, description: The local name or code., config: *optional}
      - name: device_exposure
        description: Endotracheal tubes.
        config:
          meta:
            item_column: device_concept_id
            is_optional: true
            first_part: 1
            file: 'device_exposure(/part|/data|/)?([-_]?\d[^/]*)?'
        columns:
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: device_concept_id, data_type: bigint, description: What was recorded.}
          - {name: device_exposure_start_date, data_type: date, description: The day., config: *optional}
          - {name: device_exposure_start_datetime, data_type: timestamp, description: The time., config: *optional}
          - {name: device_exposure_end_datetime, data_type: timestamp, description: The end., config: *optional}
          - {name: visit_detail_id, data_type: bigint, description: The stay in a unit., config: *optional}
          - {name: device_source_concept_id, data_type: bigint, description: The local concept., config: *optional}
          - {name: device_source_value, data_type: varchar, description: The local name or code., config: *optional}
      - name: specimen
        description: Samples taken for culture.
        config:
          meta:
            item_column: specimen_concept_id
            is_optional: true
            first_part: 1
            file: 'specimen(/part|/data|/)?([-_]?\d[^/]*)?'
        columns:
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: specimen_concept_id, data_type: bigint, description: What was recorded.}
          - {name: specimen_date, data_type: date, description: The day., config: *optional}
          - {name: specimen_datetime, data_type: timestamp, description: The time., config: *optional}
          - {name: specimen_source_value, data_type: varchar, description: The local name or code., config: *optional}
          - {name: specimen_source_id, data_type: varchar, description: The sample., config: *optional}
      - name: condition_occurrence
        description: "Sepsis, for `sepsis_definition: supplied`."
        config:
          meta:
            item_column: condition_concept_id
            is_optional: true
            first_part: 1
            file: 'condition_occurrence(/part|/data|/)?([-_]?\d[^/]*)?'
        columns:
          - {name: person_id, data_type: bigint, description: The person.}
          - {name: condition_concept_id, data_type: bigint, description: What was recorded.}
          - {name: condition_start_date, data_type: date, description: The day., config: *optional}
          - {name: condition_start_datetime, data_type: timestamp, description: The time., config: *optional}
          - {name: visit_detail_id, data_type: bigint, description: The stay in a unit., config: *optional}
          - {name: condition_source_concept_id, data_type: bigint, description: The local concept., config: *optional}
          - {name: condition_source_value, data_type: varchar, description: The local name or code., config: *optional}
      - name: concept_ancestor
        description: The vocabulary's way from a drug product to its ingredients.
        config:
          meta:
            item_column: ancestor_concept_id
            is_lookup: true
            is_optional: true
        columns:
          - {name: ancestor_concept_id, data_type: bigint, description: The ingredient.}
          - {name: descendant_concept_id, data_type: bigint, description: The product.}
      - name: mapping
        description: The site's own additions to the mapping, as it wrote them.
        config:
          meta: {is_optional: true, may_be_in_database: false}
        columns:
          - {name: item, data_type: varchar, description: A concept id or a source value.}
          - {name: variable, data_type: varchar, description: Our variable; empty leaves the item out.}
          - {name: value, data_type: varchar, description: The row applies to this text only., config: *optional}
          - {name: factor, data_type: double, description: Our value is the hospital's times this., config: *optional}
          - {name: offset, data_type: double, description: Added after the factor., config: *optional}
          - {name: score, data_type: double, description: The number that a text stands for., config: *optional}
          - {name: rule, data_type: varchar, description: A rule of `item_mapping`., config: *optional}
