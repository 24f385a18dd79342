sources:
  - name: csv
    description: A hospital's own export. docs/adding-a-hospital.md shows the files.
    schema: raw
    config:
      meta: {format: saved}
    tables:
      - name: stays
        description: One row per ICU stay.
        columns:
          - {name: patient_id, data_type: varchar, description: The person.}
          - {name: stay_id, data_type: varchar, description: The ICU stay.}
          - {name: admitted_at, data_type: timestamp, description: ICU admission.}
          - {name: discharged_at, data_type: timestamp, description: ICU discharge; empty while it lasts.}
          - {name: sex, data_type: varchar, description: Female or male., config: &optional {meta: {is_optional: true}}}
          - {name: age, data_type: varchar, description: Years at ICU admission., config: *optional}
          - {name: care_unit, data_type: varchar, description: The unit at admission., config: *optional}
          - {name: admission_type, data_type: varchar, description: Urgency of the admission., config: *optional}
          - {name: hospital, data_type: varchar, description: One of several hospitals., config: *optional}
          - {name: hospital_admitted_at, data_type: timestamp, description: Hospital admission., config: *optional}
          - {name: died_at, data_type: timestamp, description: Time or day of death., config: *optional}
          - name: age_years
            data_type: double
            description: The number in `age`.
            config: {meta: {rule: number_in, of: age}}
          - name: is_admission_a_day
            data_type: boolean
            description: Whether `admitted_at` lacks the time of day.
            config: {meta: {rule: lacks_time_of_day, of: admitted_at}}
          - name: is_discharge_a_day
            data_type: boolean
            description: Whether `discharged_at` lacks the time of day.
            config: {meta: {rule: lacks_time_of_day, of: discharged_at}}
          - name: is_death_a_day
            data_type: boolean
            description: Whether `died_at` lacks the time of day.
            config: {meta: {rule: lacks_time_of_day, of: died_at}}
      - name: events
        description: One row per measurement, culture or statement about ventilation.
        config:
          meta: {item_column: item}
        columns:
          - {name: stay_id, data_type: varchar, description: The ICU stay.}
          - {name: item, data_type: varchar, description: What was recorded.}
          - {name: time, data_type: timestamp, description: When it was measured or drawn.}
          - {name: value, data_type: varchar, description: A number or a text.}
          - {name: stored_at, data_type: timestamp, description: When a result was released., config: *optional}
          - name: value_number
            data_type: double
            description: The number in `value`.
            config: {meta: {rule: number_in, of: value}}
          - name: is_a_day
            data_type: boolean
            description: Whether `time` lacks the time of day.
            config: {meta: {rule: lacks_time_of_day, of: time}}
          - name: is_storage_a_day
            data_type: boolean
            description: Whether `stored_at` lacks the time of day.
            config: {meta: {rule: lacks_time_of_day, of: stored_at}}
      - name: drugs
        description: One row per dose, or per rate of an infusion.
        config:
          meta: {item_column: item, is_optional: true}
        columns:
          - {name: stay_id, data_type: varchar, description: The ICU stay.}
          - {name: item, data_type: varchar, description: The drug.}
          - {name: started_at, data_type: timestamp, description: Start.}
          - {name: ended_at, data_type: timestamp, description: End of this rate., config: *optional}
          - {name: rate, data_type: double, description: Infusion rate., config: *optional}
          - {name: unit, data_type: varchar, description: Such as mcg/kg/min or mg/h., config: *optional}
          - {name: route, data_type: varchar, description: Such as IV or topical., config: *optional}
          - name: is_a_day
            data_type: boolean
            description: Whether `started_at` lacks the time of day.
            config: {meta: {rule: lacks_time_of_day, of: started_at}}
          - name: is_end_a_day
            data_type: boolean
            description: Whether `ended_at` lacks the time of day.
            config: {meta: {rule: lacks_time_of_day, of: ended_at}}
      - name: mapping
        description: What the hospital's items mean, as it wrote it. `item_mapping` is made from it.
        columns:
          - {name: item, data_type: varchar, description: An item of the events or drugs.}
          - {name: variable, data_type: varchar, description: Our variable; empty leaves the item out.}
          - {name: value, data_type: varchar, description: The row applies to this text only., config: *optional}
          - {name: factor, data_type: double, description: Our value is the hospital's times this., config: *optional}
          - {name: offset, data_type: double, description: Added after the factor., config: *optional}
          - {name: score, data_type: double, description: The number that a text stands for., config: *optional}
          - {name: rule, data_type: varchar, description: A rule of `item_mapping`., config: *optional}
