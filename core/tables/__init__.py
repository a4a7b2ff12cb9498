"""Bytes -> grid of cells -> Table -> Dataset, with a record of every cell left out."""
