"""Copy a source's files into the warehouse's `raw` schema. No clinical logic lives here."""
