"""The cliff finder. docs/testing.md describes it."""
