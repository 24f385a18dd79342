"""A study between machines that do not trust each other with rows. See docs/federation.md.

At the hub: `hub` runs the study, through `federation` (masks and checkpoints) and `link` (Flower's
SuperLink). At a hospital: `node` takes messages from `connection` (Flower's SuperNode protocol),
`guard` decides what may be answered, and `site_work` does it. `records` is what they say.
"""
