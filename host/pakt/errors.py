"""Failures that the user is told about in one message, each with its exit status."""


class PaktError(Exception):
    exit_status = 2


class InputError(PaktError, ValueError):
    """Bad usage or bad input."""


class JobError(PaktError):
    """A job failed on the machine, or could not be run."""

    exit_status = 3
