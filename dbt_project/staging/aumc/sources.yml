sources:
  - name: aumc
    description: AmsterdamUMCdb 1.0.2. Every time is in milliseconds from the person's first admission.
    schema: raw
    config:
      meta: {encoding: cp1252}
    tables:
      - name: admissions
        description: One row per stay in intensive or medium care.
        columns:
          - {name: patientid, data_type: bigint, description: The person.}
          - {name: admissionid, data_type: bigint, description: The ICU stay.}
          - {name: location, data_type: varchar, description: "Intensive care (IC), medium care (MC) or both."}
          - {name: urgency, data_type: boolean, description: Whether the admission was unplanned.}
          - {name: admittedat, data_type: bigint, description: Admission.}
          - {name: dischargedat, data_type: bigint, description: Discharge.}
          - {name: destination, data_type: varchar, description: Overleden marks a death in the unit.}
          - {name: gender, data_type: varchar, description: Man or Vrouw.}
          - {name: agegroup, data_type: varchar, description: Age band.}
          - {name: weightgroup, data_type: varchar, description: Weight band in kg.}
          - {name: heightgroup, data_type: varchar, description: Height band in cm.}
          - {name: dateofdeath, data_type: bigint, description: "Day of death, also long after discharge."}
      - name: numericitems
        description: Monitor, ventilator, bedside and laboratory values.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: admissionid, data_type: bigint, description: The ICU stay.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
          - {name: tag, data_type: varchar, description: "A minus sign, or a limit of detection."}
          - {name: value, data_type: double, description: "The value, without its sign."}
          - {name: unit, data_type: varchar, description: Its unit.}
          - {name: measuredat, data_type: bigint, description: When the value applies.}
          - {name: updatedat, data_type: bigint, description: When the row last changed.}
          - {name: islabresult, data_type: boolean, description: Whether it came from the laboratory.}
      - name: listitems
        description: Values chosen from a list.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: admissionid, data_type: bigint, description: The ICU stay.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
          - {name: valueid, data_type: bigint, description: The code of the choice.}
          - {name: measuredat, data_type: bigint, description: When the value applies.}
      - name: freetextitems
        description: Results as text, the site of a blood gas among them.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: admissionid, data_type: bigint, description: The ICU stay.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
          - {name: value, data_type: varchar, description: The text.}
          - {name: measuredat, data_type: bigint, description: When the value applies.}
      - name: drugitems
        description: Drugs given, one row per dose or rate.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: admissionid, data_type: bigint, description: The ICU stay.}
          - {name: itemid, data_type: bigint, description: The drug.}
          - {name: dose, data_type: double, description: "The amount, or the amount per time."}
          - {name: doseunit, data_type: varchar, description: The unit of the amount.}
          - {name: doserateunit, data_type: varchar, description: The unit of the time; empty for a single dose.}
          - {name: doserateperkg, data_type: boolean, description: Whether the dose is per kg.}
          - {name: iscontinuous, data_type: boolean, description: Whether it is a continuous infusion.}
          - {name: start, data_type: bigint, description: Start.}
          - {name: stop, data_type: bigint, description: End.}
      - name: processitems
        description: Lines, tubes and therapies that last, ventilation among them.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: admissionid, data_type: bigint, description: The ICU stay.}
          - {name: itemid, data_type: bigint, description: What was recorded.}
          - {name: start, data_type: bigint, description: Start.}
          - {name: stop, data_type: bigint, description: End.}
      - name: procedureorderitems
        description: Orders, cultures among them.
        config:
          meta: {item_column: itemid}
        columns:
          - {name: admissionid, data_type: bigint, description: The ICU stay.}
          - {name: itemid, data_type: bigint, description: What was ordered.}
          - {name: registeredat, data_type: bigint, description: When it was ordered.}
