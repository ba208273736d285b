"""The server's process, HTTP, shared memory and frames."""
