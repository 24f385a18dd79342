models:
  - name: source_stays
    description: >-
      One row per ICU stay, in the shape that every source delivers. A source leaves out the
      columns that it lacks.
    columns:
      - {name: source_person_id, description: The source's id of the person.}
      - {name: source_visit_id, description: 'The source''s id of the hospital stay, if it has one.'}
      - {name: source_stay_id, description: The source's id of the stay.}
      - {name: admitted_at, description: ICU admission.}
      - {name: discharged_at, description: ICU discharge; null where the source has none.}
      - {name: hospital_admitted_at, description: Hospital admission.}
      - {name: hospital_discharged_at, description: Hospital discharge.}
      - {name: born_at, description: 'Birth, as far as the age tells.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: source_sex, description: Sex as the source spells it.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: died_at, description: Time of death.}
      - {name: died_on, description: 'Day of death, where the time is not known.'}
      - {name: has_died_at_discharge, description: True where the source only says that the stay ended in death.}

  - name: source_events
    description: >-
      One row per value of the source, in the shape that every source delivers. A row gives either
      its stay or its person. Nothing here may depend on another event.
    columns:
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: source_value, description: What OMOP's source value columns show; by default the item.}
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: ended_at, description: The end.}
      - {name: stored_at, description: 'When the result was released, if the source says.'}
      - name: timing
        description: >-
          How to read the times: `instant` (the default), `date` (the day only), `interval` (no
          end means still running), `order`, `snapshot` (a rate that holds until the next) or
          `increment` (the amount since the previous record).
      - {name: is_laboratory, description: Whether it is a laboratory result; null leaves that to the variable's kind.}
      - {name: number, description: The value as a number.}
      - {name: text, description: The value as text.}
      - {name: unit, description: 'The source''s unit. A pressor''s reads like `mcg/kg/min` or `mg/h`.'}
      - {name: group_id, description: 'Ties the rows of one blood sample, culture or infusion.'}
      - {name: route, description: The source's route.}
      - {name: weight_kg, description: The weight that the source dosed this row by.}
      - {name: reject_reason, description: Why the row goes no further; null if it does.}
