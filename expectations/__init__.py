"""Great Expectations suites and the leakage proofs."""

import icufed  # noqa: F401  (turns usage reporting off)
