; says: 0.5 2 1000 -0.025
(say .5)
(say +2.)
(say 1E3)
(say -2.5e-2)
