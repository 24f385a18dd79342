icufed:
  target: site
  outputs:
    site:
      type: duckdb
      path: "{{ var('site', 'site') }}/warehouse.duckdb"
      threads: 2
      config_options:
        autoinstall_known_extensions: false
        memory_limit: "{{ env_var('ICUFED_MEMORY_LIMIT', '2GB') }}"
        max_vacuum_tasks: 0  # or each checkpoint rewrites the tables that batches have filled
      settings:
        TimeZone: UTC
        enable_progress_bar: false
      plugins:
        - module: dbt_project.plugin
          alias: icufed
          config:
            site: "{{ var('site', 'site') }}"
            input: "{{ var('input', '') }}"
            shard_folders: "{{ var('shard_folders', []) | as_native }}"
            threads: "{{ env_var('ICUFED_THREADS', '') }}"
