models:
  - name: antibiotic_dose
    description: One row per systemic antibiotic dose or order.
    columns:
      - {name: person_id, description: The person.}
      - {name: started_at, description: The start.}
      - {name: ended_at, description: The end.}

  - name: culture
    description: 'One row per culture of the kinds that the `cultures` setting admits.'
    columns:
      - {name: person_id, description: The person.}
      - {name: taken_at, description: 'When it was taken, or the start of its day.'}
      - {name: taken_by_at, description: 'When it was taken, or the end of its day.'}

  - name: antibiotic_course
    description: One row per course of systemic antibiotics.
    columns:
      - {name: person_id, description: The person.}
      - {name: started_at, description: The start.}
      - {name: ended_at, description: The end.}

  - name: suspected_infection
    description: One row per stay and moment of suspicion.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: suspected_at, description: The earlier of the antibiotic and the culture.}
      - {name: antibiotic_at, description: The antibiotic of the suspicion.}
      - {name: culture_at, description: The culture of the suspicion.}

  - name: organ_dysfunction
    description: 'One row per stay and ICU hour, with SOFA and its baseline.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: is_first_hour, description: Whether this is the first ICU hour.}
      - {name: sofa, description: The sum of the six organs.}
      - {name: baseline, description: The score that a rise of 2 is measured from.}

  - name: sepsis_onset
    description: 'One row per septic stay, with the evidence for its onset.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: suspected_at, description: The earlier of the antibiotic and the culture.}
      - {name: onset_at, description: Onset of sepsis.}
      - {name: antibiotic_at, description: The antibiotic of the suspicion.}
      - {name: culture_at, description: The culture of the suspicion.}
      - {name: sofa, description: SOFA at onset.}
      - {name: baseline, description: The score that a rise of 2 is measured from.}
      - {name: is_prevalent, description: Whether the patient was septic from the first hour.}
