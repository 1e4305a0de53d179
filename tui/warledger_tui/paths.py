"""Paths as people type them."""

import os


def target(typed: str) -> str:
    """The file that would be written. Expand it once, and hand the same to the check and to the write."""
    return os.path.abspath(os.path.expanduser(typed))  # noqa: PTH100, PTH111 - these never raise
