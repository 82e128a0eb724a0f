; says: 1 2 3 4
[(say 1) [[(say 2)] [] [(say 3) (say 4)]]]
