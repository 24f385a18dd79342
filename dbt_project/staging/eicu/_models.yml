models:
  - name: unit_stays
    description: The patient table, with each unit stay placed in invented time.
    columns:
      - {name: age_years, description: 'Age at admission, with 90 for "> 89".'}
      - {name: hospital_admit_minute, description: 'Hospital admission; 0 where it is missing.'}
      - {name: admitted_at, description: 'Unit admission, at its real time of day.'}
      - {name: slot_starts_at, description: Nothing of this hospital stay lies before this.}
      - {name: slot_ends_at, description: Nothing of this hospital stay lies after this.}

  - name: measured_rows
    description: >-
      Measurements in the columns of `source_events`, but timed in minutes from unit admission.

  - name: drug_rows
    description: >-
      Infusions and orders in the columns of `source_events`, but timed in minutes from unit
      admission.

  - name: care_rows
    description: >-
      Statements about ventilation, and cultures, in the columns of `source_events`, but timed in
      minutes from unit admission.
