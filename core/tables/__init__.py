"""Files -> Dataset, in three steps. Each step imports only from those before it.

1. `formats` turns a file's bytes into grids of cells.
2. `layout` finds the header, the data and the classes in those grids, and makes a Table.
3. `cleaning` reads the Table's cells as numbers and labels, and records what it leaves out.

The modules beside this one serve all three steps.
"""
