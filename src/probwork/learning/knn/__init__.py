"""k nearest neighbours: the rows nearest to a query vote for its class, or are averaged."""
