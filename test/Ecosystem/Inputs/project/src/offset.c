double c_offset(void) { return 1000; }
