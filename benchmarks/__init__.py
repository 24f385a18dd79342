"""A package, so that tests import these and not the `benchmarks` that Opacus installs."""
