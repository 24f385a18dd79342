"""One writer for each source, and what they share."""
