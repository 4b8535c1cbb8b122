"""Language files, and their translation into the tables that the C rules read."""
