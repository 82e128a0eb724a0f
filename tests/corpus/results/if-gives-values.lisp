; says: 2 1 4 5 6
(say (if false 1 2))
(note (if true true false))
(say-all (if false #(1 2 3) #(4 5 6)))
