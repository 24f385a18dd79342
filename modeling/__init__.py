"""Models, federation, evaluation and the study report. Reads Parquet only."""

import icufed  # noqa: F401  (turns usage reporting off)
