"""Programs that test Spruce."""
