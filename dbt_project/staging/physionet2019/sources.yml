sources:
  - name: physionet2019
    description: The PhysioNet/CinC Challenge 2019 training sets, one `.psv` file per patient.
    schema: raw
    tables:
      - name: psv
        description: One row per patient and hour, from all the files.
        config:
          meta: {format: psv, file: "[^/]+"}
        columns:
          - {name: patient, data_type: varchar, description: The file's name without its suffix.}
          - {name: hr, data_type: double, description: "Heart rate (/min)."}
          - {name: o2sat, data_type: double, description: "Pulse oximetry saturation (%)."}
          - {name: temp, data_type: double, description: "Body temperature (Cel)."}
          - {name: sbp, data_type: double, description: "Systolic blood pressure (mm[Hg])."}
          - {name: map, data_type: double, description: "Mean arterial pressure (mm[Hg])."}
          - {name: dbp, data_type: double, description: "Diastolic blood pressure (mm[Hg])."}
          - {name: resp, data_type: double, description: "Respiratory rate, measured (/min)."}
          - {name: etco2, data_type: double, description: "End-tidal CO2 (mm[Hg])."}
          - {name: baseexcess, data_type: double, description: "Base excess (mmol/L)."}
          - {name: hco3, data_type: double, description: "Bicarbonate (mmol/L)."}
          - {name: fio2, data_type: double, description: "Inspired oxygen (fraction)."}
          - {name: ph, data_type: double, description: "Arterial pH (pH)."}
          - {name: paco2, data_type: double, description: "Arterial PCO2 (mm[Hg])."}
          - {name: sao2, data_type: double, description: "Arterial saturation from a blood gas (%)."}
          - {name: ast, data_type: double, description: "Aspartate aminotransferase ([U]/L)."}
          - {name: bun, data_type: double, description: "Urea nitrogen (mg/dL)."}
          - {name: alkalinephos, data_type: double, description: "Alkaline phosphatase ([U]/L)."}
          - {name: calcium, data_type: double, description: "Total calcium (mg/dL)."}
          - {name: chloride, data_type: double, description: "Chloride (mmol/L)."}
          - {name: creatinine, data_type: double, description: "Creatinine (mg/dL)."}
          - {name: bilirubin_direct, data_type: double, description: "Direct bilirubin (mg/dL)."}
          - {name: glucose, data_type: double, description: "Glucose (mg/dL)."}
          - {name: lactate, data_type: double, description: "Lactate (mmol/L)."}
          - {name: magnesium, data_type: double, description: "Magnesium (mg/dL)."}
          - {name: phosphate, data_type: double, description: "Phosphate (mg/dL)."}
          - {name: potassium, data_type: double, description: "Potassium (mmol/L)."}
          - {name: bilirubin_total, data_type: double, description: "Total bilirubin (mg/dL)."}
          - {name: troponini, data_type: double, description: "Troponin I (ng/mL)."}
          - {name: hct, data_type: double, description: "Hematocrit (%)."}
          - {name: hgb, data_type: double, description: "Hemoglobin (g/dL)."}
          - {name: ptt, data_type: double, description: "Activated partial thromboplastin time (s)."}
          - {name: wbc, data_type: double, description: "Leukocytes (10*3/uL)."}
          - {name: fibrinogen, data_type: double, description: "Fibrinogen (mg/dL)."}
          - {name: platelets, data_type: double, description: "Platelets (10*3/uL)."}
          - {name: age, data_type: double, description: "Years; 100 stands for 90 and over."}
          - {name: gender, data_type: double, description: "0 female, 1 male."}
          - {name: unit1, data_type: double, description: "1 in a medical ICU."}
          - {name: unit2, data_type: double, description: "1 in a surgical ICU."}
          - {name: hospadmtime, data_type: double, description: "Hours from ICU admission to hospital admission, so mostly negative."}
          - {name: iculos, data_type: double, description: "Hours since ICU admission. A file need not start at 1."}
          - {name: sepsislabel, data_type: double, description: "1 from six hours before the true onset."}
