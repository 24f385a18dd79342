models:
  - name: unmapped_items
    description: One row per item that the mapping does not name.
    columns:
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: row_count, description: How many values.}

  - name: item_outcomes
    description: One row per mapped item and outcome.
    columns:
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: reject_reason, description: Why the row goes no further; null if it does.}
      - {name: row_count, description: How many values.}

  - name: rejected_rows
    description: >-
      One row per item and reason for rejection. Rejected stays are under the table `stays`.
    columns:
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: reason, description: Why they were rejected.}
      - {name: row_count, description: How many values.}

  - name: row_counts
    description: >-
      One row per source table. A table that only describes stays has rows but no values.
    columns:
      - {name: source_table, description: The source's table.}
      - {name: file_rows, description: Rows in the files.}
      - {name: values_read, description: Values in those rows; the sum of the next three.}
      - {name: mapped, description: Values that were used.}
      - {name: unmapped, description: Values of items that the mapping does not name.}
      - {name: rejected, description: Values of mapped items that were rejected.}

  - name: attrition
    description: One row per cohort and step.
    columns:
      - {name: cohort, description: What is counted.}
      - {name: step_number, description: The order of the steps.}
      - {name: step, description: What is required.}
      - {name: remaining, description: How many meet it and the earlier steps.}
      - {name: lost, description: How many this step removed.}

  - name: build_settings
    description: 'One row per setting of this build, with its source and tasks.'
    columns:
      - {name: name, description: The setting.}
      - {name: value, description: 'Its value, as text.'}
