models:
  - name: unit_stays
    description: The patient table, with each unit stay placed in invented time.
    config:
      meta:
        generated_columns: {".+": As in the source's `patient`.}
    columns:
      - {name: age_years, description: 'Age at admission, with 90 for "> 89".'}
      - {name: hospital_admit_minute, description: Hospital admission; 0 where it is missing.}
      - {name: admitted_at, description: 'Unit admission, at its real time of day.'}
      - {name: slot_starts_at, description: Nothing of this hospital stay lies before this.}
      - {name: slot_ends_at, description: Nothing of this hospital stay lies after this.}

  - name: measured_rows
    description: Measurements, before they are placed in time.
    config: &like_source_events
      meta:
        generated_columns: {".+": As in `source_events`.}
    columns:
      - &stay {name: patientunitstayid, description: The unit stay.}
      - &minute {name: minute, description: Minutes from unit admission.}
      - {name: stored_minute, description: When a result was entered.}

  - name: drug_rows
    description: Infusions and orders, before they are placed in time.
    config: *like_source_events
    columns:
      - *stay
      - *minute
      - {name: end_minute, description: When an order ends.}

  - name: care_rows
    description: Statements about ventilation, and cultures, before they are placed in time.
    config: *like_source_events
    columns: [*stay, *minute]
