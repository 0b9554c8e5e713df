"""The version of s3vm-ref, which stored files name."""

VERSION = "0.4.0"
