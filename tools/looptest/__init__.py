"""A differential tester for DO nests. docs/testing.md describes it."""
