sources:
  - name: mapping
    schema: raw
    description: The source's file in `omop_mappings/sources`, which `source_files` loads.
    tables:
      - name: item_mapping
        description: One row per source item, and per coded value of an item.
        columns:
          - {name: source_table, description: The table that holds the item.}
          - {name: item, description: "The item's id or name, in any letter case. `*` is every other item."}
          - {name: value, description: "If given, the row applies only where the value is this text."}
          - {name: variable, description: "A name from `variables`, or `antibiotic` to read the ingredient from the item's name."}
          - {name: factor, description: Our value is the source's times this. Empty means 1.}
          - {name: offset, description: Added after the factor.}
          - {name: score, description: A fixed value that stands for a coded one.}
          - name: rule
            description: >-
              `arterial_only` and `arterial_unless_stated` keep a gas by its sample's
              `blood_gas_site` (1 is arterial). `irrigant` nets the rows of one time. `hourly_rate`
              turns mL/h into a volume. `intubated` marks a verbal GCS.

models:
  - name: source_files
    description: >-
      Loads the source's files into the `raw` schema, reading each once, and counts their rows.
      One row per table, and per item that was left out because the mapping does not name it.
    config:
      meta:
        source: "{{ var('source') }}"
        input: "{{ var('input', '') }}"
        reading:
          date_order: "{{ var('date_order', '') }}"
          decimal_mark: "{{ var('decimal_mark', '') }}"
          encoding: "{{ var('encoding', '') }}"
          time_zone: "{{ var('time_zone', '') }}"
    columns:
      - {name: source_table, description: The source's table.}
      - {name: item, description: The item that was left out.}
      - {name: is_loaded, description: Whether these rows are in `raw`.}
      - {name: row_count, description: How many rows.}
