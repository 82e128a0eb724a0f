"""Parent selection: the compiled schemes, NSGA-II, and the choice between them."""
