"""k nearest neighbours: the search, the vote, and the thinning of the rows that are kept."""
