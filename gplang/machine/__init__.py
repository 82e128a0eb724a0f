"""What runs programs: the World contract, the interpreter and its compiler."""
