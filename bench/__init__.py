"""Benchmarks. Each module named rows_*.py has a list MEASURES of functions that yield Rows."""
