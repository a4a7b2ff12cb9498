"""Study -> one description of the report -> Word, HTML, Excel and a script."""
