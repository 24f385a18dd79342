"""Study settings, Prefect flows and the icufed command."""

import icufed  # noqa: F401  (turns usage reporting off)
