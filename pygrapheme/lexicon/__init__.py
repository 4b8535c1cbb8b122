"""Name lists: reading, compiling and opening."""
