"""The lineage proof: what each input descends from, and by when all of that was known."""
