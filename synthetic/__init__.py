"""Simulated patients, written in each source's own file layout."""
