"""A differential tester on whole programs."""
