; says: 7 7
(repeat 2.9 (say 7))
