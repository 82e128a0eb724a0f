; says: 0 1 0.5 0 1
(say (sin 0))
(say (cos 0))
(say (sigmoid 0))
(say (sigmoid -1e9))
(say (sigmoid 1e9))
