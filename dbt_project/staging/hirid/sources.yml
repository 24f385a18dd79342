sources:
  - name: hirid
    description: HiRID 1.1.1, from its reference data and its raw stage as Parquet or CSV.
    schema: raw
    tables:
      - name: general_table
        description: One row per ICU admission.
        config:
          meta:
            file: 'general_table(?:/part-\d+)?'
            first_part: 0
        columns:
          - {name: patientid, data_type: bigint, description: The ICU admission.}
          - {name: admissiontime, data_type: timestamp, description: Shifted time of admission.}
          - {name: sex, data_type: varchar, description: M or F.}
          - {name: age, data_type: double, description: "Age in steps of 5 years, up to 90."}
          - {name: discharge_status, data_type: varchar, description: Alive or dead.}
      - name: observation_tables
        description: Monitor, ventilator, bedside and laboratory values.
        config:
          meta:
            file: 'observation_tables/(?:parquet/|csv/)?part-\d+'
            first_part: 0
            item_column: variableid
        columns:
          - {name: patientid, data_type: bigint, description: The ICU admission.}
          - {name: datetime, data_type: timestamp, description: When the value applies.}
          - {name: entertime, data_type: timestamp, description: When it was entered.}
          - {name: status, data_type: bigint, description: A sum of status bits.}
          - {name: variableid, data_type: bigint, description: What was recorded.}
          - {name: value, data_type: double, description: The value or its code.}
      - name: pharma_records
        description: Drugs given. Their ids overlap with those of observations.
        config:
          meta:
            file: 'pharma_records/(?:parquet/|csv/)?part-\d+'
            first_part: 0
            same_parts_as: observation_tables
            item_column: pharmaid
        columns:
          - {name: patientid, data_type: bigint, description: The ICU admission.}
          - {name: pharmaid, data_type: bigint, description: The drug.}
          - {name: givenat, data_type: timestamp, description: The time of the record.}
          - {name: givendose, data_type: double, description: The amount since the infusion's previous record.}
          - {name: doseunit, data_type: varchar, description: Its unit.}
          - {name: infusionid, data_type: bigint, description: Shared by the records of one infusion.}
          - {name: recordstatus, data_type: bigint, description: A sum of status bits.}
          - name: route
            data_type: varchar
            description: Route of administration.
            config:
              meta: {is_optional: true}
