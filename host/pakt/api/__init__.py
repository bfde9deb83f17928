"""What the library exports: models and their files, the two engines, parity, and the estimator."""
