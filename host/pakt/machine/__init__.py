"""The emulated machine: Hercules, its disk, and the jobs that run on it."""
