"""Generates programs that map derived types, and checks them against a model."""
