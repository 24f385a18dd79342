"""The dbt project, and the Python that loads source files for it."""

import icufed  # noqa: F401  (turns usage reporting off)
