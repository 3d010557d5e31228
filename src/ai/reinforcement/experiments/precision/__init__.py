"""Know when learning can stop, without reading the probabilities of the problem."""
