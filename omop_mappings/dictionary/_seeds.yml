seeds:
  - name: variables
    description: Everything that a source's item can be mapped to.
    columns:
      - {name: variable, description: Its name.}
      - {name: kind, description: 'Decides which OMOP table takes it, and which rules apply.'}
      - {name: concept_id, description: The OMOP concept.}
      - {name: unit, description: The UCUM unit.}
      - {name: unit_concept_id, description: That unit's concept.}
      - {name: plausible_min, description: Lower values are rejected.}
      - {name: plausible_max, description: Higher values are rejected.}

  - name: concepts
    description: >-
      The vocabulary's record of every concept in use. An empty field is not in our references.
    columns:
      - {name: concept_id, description: The OMOP concept.}
      - {name: concept_name, description: Its name.}
      - {name: domain_id, description: Its domain.}
      - {name: vocabulary_id, description: Its vocabulary.}
      - {name: concept_class_id, description: Its class.}
      - {name: standard_concept, description: S if standard.}
      - {name: concept_code, description: Its code in that vocabulary.}

  - name: concept_roles
    description: The concepts that the OMOP models use besides those of variables and units.
    columns:
      - {name: role, description: Our name for it.}
      - {name: concept_id, description: The OMOP concept.}

  - name: antibiotic_names
    description: Generic and brand names of antibiotics.
    columns:
      - {name: name_pattern, description: 'A regular expression, matched in lower case.'}
      - {name: variable, description: 'Its name in `variables`.'}

  - name: antibiotic_exclusions
    description: Words that mark a drug name as not a systemic dose.
    columns:
      - {name: name_pattern, description: 'A regular expression, matched in lower case.'}
      - {name: reason, description: What the words indicate.}

  - name: routes
    description: 'Routes of drugs, and how sources spell them.'
    columns:
      - {name: route, description: Our name for it.}
      - {name: concept_id, description: The OMOP concept.}
      - {name: is_systemic, description: Whether a drug given so acts on the whole body.}
      - {name: name_pattern, description: 'A regular expression, matched in lower case.'}

  - name: dose_units
    description: Units of pressor doses.
    columns:
      - {name: unit, description: The unit.}
      - {name: micrograms, description: Micrograms in its mass.}
      - {name: minutes, description: Minutes in its time; null for a plain amount.}
      - {name: is_per_kg, description: Whether it is per kg of body weight.}
