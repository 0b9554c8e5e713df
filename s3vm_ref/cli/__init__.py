"""The s3vm-ref command. Nothing in this package is part of the Python interface."""
