"""A differential tester for array statements. docs/testing.md describes it."""
