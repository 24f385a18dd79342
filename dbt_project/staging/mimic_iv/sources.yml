sources:
  - name: mimic_iv
    description: MIMIC-IV 2.2 or 3.1, from its `hosp` and `icu` folders.
    schema: raw
    tables:
      - name: patients
        description: One row per person.
        columns:
          - {name: subject_id, data_type: bigint, description: The person.}
          - {name: gender, data_type: varchar, description: M or F.}
          - {name: anchor_age, data_type: bigint, description: Age in the anchor year.}
          - {name: anchor_year, data_type: bigint, description: The shifted year in which that age holds.}
          - {name: dod, data_type: date, description: "Day of death, followed for a year."}
      - name: admissions
        description: One row per hospital stay.
        columns:
          - {name: hadm_id, data_type: bigint, description: The hospital stay.}
          - {name: admittime, data_type: timestamp, description: Hospital admission.}
          - {name: dischtime, data_type: timestamp, description: Hospital discharge.}
          - {name: deathtime, data_type: timestamp, description: Death in hospital.}
          - {name: admission_type, data_type: varchar, description: Urgency of the admission.}
      - name: icustays
        description: One row per ICU stay.
        columns:
          - {name: subject_id, data_type: bigint, description: The person.}
          - {name: hadm_id, data_type: bigint, description: The hospital stay.}
          - {name: stay_id, data_type: bigint, description: The ICU stay.}
          - {name: first_careunit, data_type: varchar, description: The unit at ICU admission.}
          - {name: intime, data_type: timestamp, description: ICU admission.}
          - {name: outtime, data_type: timestamp, description: ICU discharge.}
      - name: chartevents
        description: Values charted at the bedside.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: stay_id, data_type: bigint, description: The ICU stay.}
          - {name: charttime, data_type: timestamp, description: When the value applies.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
          - {name: value, data_type: varchar, description: The value as text.}
          - {name: valuenum, data_type: double, description: The value as a number.}
          - {name: valueuom, data_type: varchar, description: Its unit.}
      - name: labevents
        description: Laboratory results, from any part of the hospital.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: subject_id, data_type: bigint, description: The person.}
          - {name: specimen_id, data_type: bigint, description: Shared by the results of one sample.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
          - {name: charttime, data_type: timestamp, description: When the value applies.}
          - {name: storetime, data_type: timestamp, description: When the result was released.}
          - {name: value, data_type: varchar, description: The value as text.}
          - {name: valuenum, data_type: double, description: The value as a number.}
          - {name: valueuom, data_type: varchar, description: Its unit.}
      - name: outputevents
        description: Fluid output.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: stay_id, data_type: bigint, description: The ICU stay.}
          - {name: charttime, data_type: timestamp, description: When the value applies.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
          - {name: value, data_type: double, description: Volume.}
          - {name: valueuom, data_type: varchar, description: Its unit.}
      - name: inputevents
        description: Drugs given in the ICU, one row per rate.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: stay_id, data_type: bigint, description: The ICU stay.}
          - {name: starttime, data_type: timestamp, description: Start.}
          - {name: endtime, data_type: timestamp, description: End.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
          - {name: rate, data_type: double, description: Infusion rate; empty for a bolus.}
          - {name: rateuom, data_type: varchar, description: Unit of the rate.}
          - {name: patientweight, data_type: double, description: Dosing weight in kg.}
      - name: procedureevents
        description: Procedures, ventilation among them.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: stay_id, data_type: bigint, description: The ICU stay.}
          - {name: starttime, data_type: timestamp, description: Start.}
          - {name: endtime, data_type: timestamp, description: End.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
      - name: prescriptions
        description: Drug orders for the whole hospital stay.
        columns:
          - {name: subject_id, data_type: bigint, description: The person.}
          - {name: starttime, data_type: timestamp, description: Start.}
          - {name: stoptime, data_type: timestamp, description: End of the order; can precede its start.}
          - {name: drug_type, data_type: varchar, description: BASE marks the diluent.}
          - {name: drug, data_type: varchar, description: Free-text name.}
          - {name: route, data_type: varchar, description: Route as ordered.}
      - name: microbiologyevents
        description: One row per specimen, test, organism and antibiotic.
        columns:
          - {name: subject_id, data_type: bigint, description: The person.}
          - {name: micro_specimen_id, data_type: bigint, description: Shared by the rows of one specimen.}
          - {name: chartdate, data_type: timestamp, description: Day of sampling; always present.}
          - {name: charttime, data_type: timestamp, description: When the value applies.}
          - {name: spec_itemid, data_type: bigint, description: Kind of specimen.}
