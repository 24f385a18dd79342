models:
  - name: care_site
    description: One row per hospital and care unit.
    config:
      contract: {enforced: true}
    columns:
      - name: care_site_id
        data_type: bigint
        description: A hash of the hospital and the unit.
        constraints: [{type: not_null}]
        data_tests: [unique]
      - {name: care_site_name, data_type: varchar, description: The care unit.}
      - {name: place_of_service_concept_id, data_type: integer, description: Always a critical care facility.}
      - {name: location_id, data_type: bigint, description: Not filled.}
      - {name: care_site_source_value, data_type: varchar, description: "The hospital, in sources that have several."}
      - {name: place_of_service_source_value, data_type: varchar, description: Not filled.}
