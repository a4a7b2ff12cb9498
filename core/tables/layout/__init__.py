"""Grids -> a Table: where the header, the data and the classes are."""
