"""Protocol buffers and their generated stubs."""
