; says: 8 -8 4 2 1 1e300 -1e300 0 1
(say (pow 2 3)) (say (pow -2 3)) (say (pow -2 2)) (say (pow -4 0.5))
(say (pow 0 -1)) (say (pow 10 400)) (say (pow -10 401))
(say (tanh 0)) (say (tanh 1e308))
