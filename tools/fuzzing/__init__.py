"""What the testers that generate programs have in common."""
