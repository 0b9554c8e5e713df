"""What every other folder builds on: arrays, checks of arguments, files and processes."""
