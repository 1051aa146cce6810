"""Generates the C API: see ../README.md."""
