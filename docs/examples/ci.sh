#!/bin/sh
# Build the program, check that it is right, and compare it with the reference.
# Flags for this script go to compare. Any failure ends it with status 1.
set -e
cc -O2 -o s3vm_us docs/examples/s3vm_us.c -lm
s3vm-ref check method --method s3vm-us --command ./s3vm_us \
    --keep-going --require-all --junit check.xml --json check.json
s3vm-ref compare --method s3vm-us --command ./s3vm_us \
    --json comparison.json --plot comparison.png "$@" > comparison.md
