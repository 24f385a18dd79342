sources:
  - name: eicu
    description: The eICU Collaborative Research Database 2.0. Every offset is in minutes from unit admission.
    schema: raw
    tables:
      - name: patient
        description: One row per unit stay.
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: patienthealthsystemstayid, data_type: bigint, description: The hospital stay.}
          - {name: uniquepid, data_type: varchar, description: The person.}
          - {name: gender, data_type: varchar, description: "Female, Male, Other or Unknown."}
          - {name: age, data_type: varchar, description: "Years, or \"> 89\"."}
          - {name: hospitalid, data_type: bigint, description: The hospital.}
          - {name: admissionheight, data_type: double, description: Height in cm.}
          - {name: admissionweight, data_type: double, description: Weight at admission in kg.}
          - {name: hospitaladmitoffset, data_type: bigint, description: Hospital admission.}
          - {name: hospitaldischargeoffset, data_type: bigint, description: Hospital discharge.}
          - {name: hospitaldischargestatus, data_type: varchar, description: Alive or Expired.}
          - {name: unittype, data_type: varchar, description: Kind of unit.}
          - {name: unitadmittime24, data_type: time, description: Clock time of unit admission.}
          - {name: unitadmitsource, data_type: varchar, description: Where the patient came from.}
          - {name: unitdischargeoffset, data_type: bigint, description: Unit discharge.}
          - {name: unitdischargestatus, data_type: varchar, description: Alive or Expired.}
      - name: lab
        description: Laboratory results, one row per revision.
        config:
          meta: {item_column: labname}
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: labresultoffset, data_type: bigint, description: When the sample was drawn.}
          - {name: labresultrevisedoffset, data_type: bigint, description: When this value was entered.}
          - {name: labname, data_type: varchar, description: What was measured.}
          - {name: labresult, data_type: double, description: The value as a number.}
          - {name: labresulttext, data_type: varchar, description: The value as text.}
          - {name: labmeasurenamesystem, data_type: varchar, description: The standard unit.}
          - {name: labmeasurenameinterface, data_type: varchar, description: The laboratory's own unit.}
      - name: vitalperiodic
        description: Five-minute medians from the bedside monitor.
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: observationoffset, data_type: bigint, description: When the values apply.}
          - {name: temperature, data_type: double, description: Probe temperature.}
          - {name: sao2, data_type: double, description: "Pulse oximetry, despite its name."}
          - {name: heartrate, data_type: double, description: Heart rate.}
          - {name: respiration, data_type: double, description: Respiratory rate.}
          - {name: etco2, data_type: double, description: End-tidal CO2.}
          - {name: systemicsystolic, data_type: double, description: Invasive systolic pressure.}
          - {name: systemicdiastolic, data_type: double, description: Invasive diastolic pressure.}
          - {name: systemicmean, data_type: double, description: Invasive mean pressure.}
      - name: vitalaperiodic
        description: Cuff pressures.
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: observationoffset, data_type: bigint, description: When the values apply.}
          - {name: noninvasivesystolic, data_type: double, description: Systolic pressure.}
          - {name: noninvasivediastolic, data_type: double, description: Diastolic pressure.}
          - {name: noninvasivemean, data_type: double, description: Mean pressure.}
      - name: nursecharting
        description: Values that nurses charted.
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: nursingchartoffset, data_type: bigint, description: When the value applies.}
          - {name: nursingchartcelltypevallabel, data_type: varchar, description: The group of items.}
          - {name: nursingchartcelltypevalname, data_type: varchar, description: The item within it.}
          - {name: nursingchartvalue, data_type: varchar, description: The value as text.}
      - name: respiratorycharting
        description: Ventilator settings and readings.
        config:
          meta: {item_column: respchartvaluelabel}
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: respchartoffset, data_type: bigint, description: When the value applies.}
          - {name: respchartvaluelabel, data_type: varchar, description: What was recorded.}
          - {name: respchartvalue, data_type: varchar, description: The value as text.}
      - name: respiratorycare
        description: The state of the airway and the ventilator.
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: respcarestatusoffset, data_type: bigint, description: When the row was entered.}
          - {name: airwaytype, data_type: varchar, description: The artificial airway.}
          - {name: ventstartoffset, data_type: bigint, description: Start of ventilation; 0 for none.}
          - {name: ventendoffset, data_type: bigint, description: End of ventilation; 0 for none.}
      - name: intakeoutput
        description: Fluids in and out, and daily weights.
        config:
          meta: {item_column: celllabel}
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: intakeoutputoffset, data_type: bigint, description: When the value applies.}
          - {name: cellpath, data_type: varchar, description: The item's place on the flowsheet.}
          - {name: celllabel, data_type: varchar, description: Free-text name of the item.}
          - {name: cellvaluenumeric, data_type: double, description: The item's own value.}
      - name: infusiondrug
        description: Rates of infusions, with no end times.
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: infusionoffset, data_type: bigint, description: When the rate was charted.}
          - {name: drugname, data_type: varchar, description: "The drug, then its unit in brackets."}
          - {name: drugrate, data_type: varchar, description: The rate in that unit.}
          - {name: drugamount, data_type: varchar, description: Milligrams in the bag.}
          - {name: volumeoffluid, data_type: varchar, description: Millilitres in the bag.}
          - {name: patientweight, data_type: varchar, description: Dosing weight in kg.}
      - name: medication
        description: Drug orders.
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: drugstartoffset, data_type: bigint, description: Start of the order.}
          - {name: drugstopoffset, data_type: bigint, description: End of the order; can precede its start.}
          - {name: drugordercancelled, data_type: varchar, description: Yes or No.}
          - {name: prn, data_type: varchar, description: Yes for an order to give as needed.}
          - {name: drugname, data_type: varchar, description: Free-text name; often empty.}
          - {name: drughiclseqno, data_type: bigint, description: The drug's HICL code.}
          - {name: routeadmin, data_type: varchar, description: Route as ordered.}
      - name: microlab
        description: Cultures, one row per organism and antibiotic. Few stays have any.
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: culturetakenoffset, data_type: bigint, description: When the sample was taken.}
          - {name: culturesite, data_type: varchar, description: Kind of specimen.}
      - name: careplangeneral
        description: Entries in the care plan.
        config:
          meta: {item_column: cplgroup}
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: cplitemoffset, data_type: bigint, description: When the entry was made.}
          - {name: cplgroup, data_type: varchar, description: Its heading.}
          - {name: cplitemvalue, data_type: varchar, description: The entry.}
      - name: treatment
        description: The list of active treatments, repeated each time it is documented.
        config:
          meta: {item_column: treatmentstring}
        columns:
          - {name: patientunitstayid, data_type: bigint, description: The unit stay.}
          - {name: treatmentoffset, data_type: bigint, description: When the list was documented.}
          - {name: treatmentstring, data_type: varchar, description: The treatment's path.}
