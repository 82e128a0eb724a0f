; says: 1 1 3.5
(say (% 5 0))
(say (/ 0 0))
(say (% 7 2))
