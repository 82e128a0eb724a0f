; says: 1 3 2
(say (min 3 1 2))
(say (max 1 3 2))
(say (abs -2))
