"""What every other folder builds on: arrays, checks of arguments, distances and kernels."""
