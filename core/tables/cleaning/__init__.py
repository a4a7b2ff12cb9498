"""Table -> Dataset: numbers, labels, and the record of what is left out."""
