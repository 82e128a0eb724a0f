; says: -2 1 2 -2 0 0.5
(say (floor -1.5)) (say (floor 1.5))
(say (mod -1 3)) (say (mod 1 -3)) (say (mod 1 0)) (say (mod 2.5 1))
