"""One simulated cohort, in canonical units. Nothing here knows of any file layout."""
