; says: 1
(repeat -3 (say 7))
(say 1)
