# The fields of the OMOP CDM 5.4 tables that we fill, with the rules that OHDSI's Data Quality
# Dashboard (Apache-2.0) lists for each. `in` is a foreign key, and `before` a later field of the row.
# We fill no vocabulary table but `concept`, so keys into the others are left out.

person:
  birth_datetime: {type: datetime}
  care_site_id: {type: integer, in: care_site}
  day_of_birth: {type: integer}
  ethnicity_concept_id: {type: integer, is: [required], in: concept, domain: Ethnicity}
  ethnicity_source_concept_id: {type: integer, in: concept}
  ethnicity_source_value: {type: varchar}
  gender_concept_id: {type: integer, is: [required], in: concept, domain: Gender}
  gender_source_concept_id: {type: integer, in: concept}
  gender_source_value: {type: varchar}
  location_id: {type: integer, in: location}
  month_of_birth: {type: integer}
  person_id: {type: integer, is: [required, key]}
  person_source_value: {type: varchar}
  provider_id: {type: integer, in: provider}
  race_concept_id: {type: integer, is: [required], in: concept, domain: Race}
  race_source_concept_id: {type: integer, in: concept}
  race_source_value: {type: varchar}
  year_of_birth: {type: integer, is: [required]}

observation_period:
  observation_period_end_date: {type: date, is: [required, after_birth, before_death]}
  observation_period_id: {type: integer, is: [required, key]}
  observation_period_start_date: {type: date, is: [required, after_birth, before_death], before: observation_period_end_date}
  period_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}
  person_id: {type: integer, is: [required], in: person}

visit_occurrence:
  admitted_from_concept_id: {type: integer, in: concept, domain: Visit}
  admitted_from_source_value: {type: varchar}
  care_site_id: {type: integer, in: care_site}
  discharged_to_concept_id: {type: integer, in: concept, domain: Visit}
  discharged_to_source_value: {type: varchar}
  person_id: {type: integer, is: [required], in: person}
  preceding_visit_occurrence_id: {type: integer, in: visit_occurrence}
  provider_id: {type: integer, in: provider}
  visit_concept_id: {type: integer, is: [required], in: concept, domain: Visit}
  visit_end_date: {type: date, is: [required, after_birth, before_death]}
  visit_end_datetime: {type: datetime, is: [after_birth, before_death]}
  visit_occurrence_id: {type: integer, is: [required, key]}
  visit_source_concept_id: {type: integer, in: concept}
  visit_source_value: {type: varchar}
  visit_start_date: {type: date, is: [required, after_birth, before_death], before: visit_end_date}
  visit_start_datetime: {type: datetime, is: [after_birth, before_death], before: visit_end_datetime}
  visit_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}

visit_detail:
  admitted_from_concept_id: {type: integer, in: concept, domain: Visit}
  admitted_from_source_value: {type: varchar}
  care_site_id: {type: integer, in: care_site}
  discharged_to_concept_id: {type: integer, in: concept, domain: Visit}
  discharged_to_source_value: {type: varchar}
  parent_visit_detail_id: {type: integer, in: visit_detail}
  person_id: {type: integer, is: [required], in: person}
  preceding_visit_detail_id: {type: integer, in: visit_detail}
  provider_id: {type: integer, in: provider}
  visit_detail_concept_id: {type: integer, is: [required], in: concept, domain: Visit}
  visit_detail_end_date: {type: date, is: [required, after_birth, before_death, near_visit]}
  visit_detail_end_datetime: {type: datetime, is: [after_birth, before_death]}
  visit_detail_id: {type: integer, is: [required, key]}
  visit_detail_source_concept_id: {type: integer, in: concept}
  visit_detail_source_value: {type: varchar}
  visit_detail_start_date: {type: date, is: [required, after_birth, before_death, near_visit], before: visit_detail_end_date}
  visit_detail_start_datetime: {type: datetime, is: [after_birth, before_death], before: visit_detail_end_datetime}
  visit_detail_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}
  visit_occurrence_id: {type: integer, is: [required], in: visit_occurrence}

condition_occurrence:
  condition_concept_id: {type: integer, is: [required], in: concept, domain: Condition}
  condition_end_date: {type: date, is: [after_birth, before_death]}
  condition_end_datetime: {type: datetime, is: [after_birth, before_death]}
  condition_occurrence_id: {type: integer, is: [required, key]}
  condition_source_concept_id: {type: integer, in: concept}
  condition_source_value: {type: varchar}
  condition_start_date: {type: date, is: [required, after_birth, before_death, near_visit], before: condition_end_date}
  condition_start_datetime: {type: datetime, is: [after_birth, before_death], before: condition_end_datetime}
  condition_status_concept_id: {type: integer, in: concept, domain: Condition Status}
  condition_status_source_value: {type: varchar}
  condition_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}
  person_id: {type: integer, is: [required], in: person}
  provider_id: {type: integer, in: provider}
  stop_reason: {type: varchar}
  visit_detail_id: {type: integer, in: visit_detail}
  visit_occurrence_id: {type: integer, in: visit_occurrence}

drug_exposure:
  days_supply: {type: integer}
  dose_unit_source_value: {type: varchar}
  drug_concept_id: {type: integer, is: [required], in: concept, domain: Drug}
  drug_exposure_end_date: {type: date, is: [required, after_birth, before_death]}
  drug_exposure_end_datetime: {type: datetime, is: [after_birth, before_death]}
  drug_exposure_id: {type: integer, is: [required, key]}
  drug_exposure_start_date: {type: date, is: [required, after_birth, before_death, near_visit], before: drug_exposure_end_date}
  drug_exposure_start_datetime: {type: datetime, is: [after_birth, before_death], before: drug_exposure_end_datetime}
  drug_source_concept_id: {type: integer, in: concept}
  drug_source_value: {type: varchar}
  drug_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}
  lot_number: {type: varchar}
  person_id: {type: integer, is: [required], in: person}
  provider_id: {type: integer, in: provider}
  quantity: {type: float}
  refills: {type: integer}
  route_concept_id: {type: integer, in: concept, domain: Route}
  route_source_value: {type: varchar}
  sig: {type: varchar}
  stop_reason: {type: varchar}
  verbatim_end_date: {type: date, is: [after_birth, before_death]}
  visit_detail_id: {type: integer, in: visit_detail}
  visit_occurrence_id: {type: integer, in: visit_occurrence}

procedure_occurrence:
  modifier_concept_id: {type: integer, in: concept}
  modifier_source_value: {type: varchar}
  person_id: {type: integer, is: [required], in: person}
  procedure_concept_id: {type: integer, is: [required], in: concept, domain: Procedure}
  procedure_date: {type: date, is: [required, after_birth, before_death, near_visit], before: procedure_end_date}
  procedure_datetime: {type: datetime, is: [after_birth, before_death], before: procedure_end_datetime}
  procedure_end_date: {type: date, is: [after_birth, before_death]}
  procedure_end_datetime: {type: datetime, is: [after_birth, before_death]}
  procedure_occurrence_id: {type: integer, is: [required, key]}
  procedure_source_concept_id: {type: integer, in: concept}
  procedure_source_value: {type: varchar}
  procedure_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}
  provider_id: {type: integer, in: provider}
  quantity: {type: integer}
  visit_detail_id: {type: integer, in: visit_detail}
  visit_occurrence_id: {type: integer, in: visit_occurrence}

measurement:
  meas_event_field_concept_id: {type: integer, in: concept}
  measurement_concept_id: {type: integer, is: [required], in: concept, domain: Measurement}
  measurement_date: {type: date, is: [required, after_birth, before_death, near_visit]}
  measurement_datetime: {type: datetime, is: [after_birth, before_death]}
  measurement_event_id: {type: integer}
  measurement_id: {type: integer, is: [required, key]}
  measurement_source_concept_id: {type: integer, in: concept}
  measurement_source_value: {type: varchar}
  measurement_time: {type: varchar}
  measurement_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}
  operator_concept_id: {type: integer, in: concept, domain: Meas Value Operator}
  person_id: {type: integer, is: [required], in: person}
  provider_id: {type: integer, in: provider}
  range_high: {type: float}
  range_low: {type: float}
  unit_concept_id: {type: integer, in: concept, domain: Unit}
  unit_source_concept_id: {type: integer, in: concept}
  unit_source_value: {type: varchar}
  value_as_concept_id: {type: integer, in: concept}
  value_as_number: {type: float}
  value_source_value: {type: varchar}
  visit_detail_id: {type: integer, in: visit_detail}
  visit_occurrence_id: {type: integer, in: visit_occurrence}

observation:
  obs_event_field_concept_id: {type: integer, in: concept}
  observation_concept_id: {type: integer, is: [required], in: concept}
  observation_date: {type: date, is: [required, after_birth, before_death, near_visit]}
  observation_datetime: {type: datetime, is: [after_birth, before_death]}
  observation_event_id: {type: integer}
  observation_id: {type: integer, is: [required, key]}
  observation_source_concept_id: {type: integer, in: concept}
  observation_source_value: {type: varchar}
  observation_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}
  person_id: {type: integer, is: [required], in: person}
  provider_id: {type: integer, in: provider}
  qualifier_concept_id: {type: integer, in: concept}
  qualifier_source_value: {type: varchar}
  unit_concept_id: {type: integer, in: concept, domain: Unit}
  unit_source_value: {type: varchar}
  value_as_concept_id: {type: integer, in: concept}
  value_as_number: {type: float}
  value_as_string: {type: varchar}
  value_source_value: {type: varchar}
  visit_detail_id: {type: integer, in: visit_detail}
  visit_occurrence_id: {type: integer, in: visit_occurrence}

death:
  cause_concept_id: {type: integer, in: concept}
  cause_source_concept_id: {type: integer, in: concept}
  cause_source_value: {type: varchar}
  death_date: {type: date, is: [required, after_birth]}
  death_datetime: {type: datetime, is: [after_birth]}
  death_type_concept_id: {type: integer, in: concept, domain: Type Concept}
  person_id: {type: integer, is: [required], in: person}

specimen:
  anatomic_site_concept_id: {type: integer, in: concept}
  anatomic_site_source_value: {type: varchar}
  disease_status_concept_id: {type: integer, in: concept}
  disease_status_source_value: {type: varchar}
  person_id: {type: integer, is: [required], in: person}
  quantity: {type: float}
  specimen_concept_id: {type: integer, is: [required], in: concept}
  specimen_date: {type: date, is: [required, after_birth, before_death]}
  specimen_datetime: {type: datetime, is: [after_birth, before_death]}
  specimen_id: {type: integer, is: [required, key]}
  specimen_source_id: {type: varchar}
  specimen_source_value: {type: varchar}
  specimen_type_concept_id: {type: integer, is: [required], in: concept, domain: Type Concept}
  unit_concept_id: {type: integer, in: concept}
  unit_source_value: {type: varchar}

care_site:
  care_site_id: {type: integer, is: [required, key]}
  care_site_name: {type: varchar}
  care_site_source_value: {type: varchar}
  location_id: {type: integer, in: location}
  place_of_service_concept_id: {type: integer, in: concept}
  place_of_service_source_value: {type: varchar}

cdm_source:
  cdm_etl_reference: {type: varchar}
  cdm_holder: {type: varchar, is: [required]}
  cdm_release_date: {type: date, is: [required]}
  cdm_source_abbreviation: {type: varchar, is: [required]}
  cdm_source_name: {type: varchar, is: [required]}
  cdm_version: {type: varchar}
  cdm_version_concept_id: {type: integer, is: [required], in: concept, domain: Metadata}
  source_description: {type: varchar}
  source_documentation_reference: {type: varchar}
  source_release_date: {type: date, is: [required]}
  vocabulary_version: {type: varchar, is: [required]}

concept:
  concept_class_id: {type: varchar, is: [required]}
  concept_code: {type: varchar, is: [required]}
  concept_id: {type: integer, is: [required, key]}
  concept_name: {type: varchar, is: [required]}
  domain_id: {type: varchar, is: [required]}
  invalid_reason: {type: varchar}
  standard_concept: {type: varchar}
  valid_end_date: {type: date, is: [required]}
  valid_start_date: {type: date, is: [required], before: valid_end_date}
  vocabulary_id: {type: varchar, is: [required]}
