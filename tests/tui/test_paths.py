"""Paths as people paste them."""

import os

import pytest

from warledger_tui import paths


@pytest.mark.skipif(os.name == "nt", reason="these are the spellings of other systems")
@pytest.mark.parametrize(
    "pasted", ["'/a b/c.ros'", '"/a b/c.ros"', r"/a\ b/c.ros", "file:///a%20b/c.ros", "/a b/c.ros"]
)
def test_a_path_is_taken_as_it_is_pasted(pasted):
    assert paths.as_pasted(pasted) == "/a b/c.ros"
