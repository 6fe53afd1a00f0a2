"""The benchmark runner. docs/testing.md describes it."""
