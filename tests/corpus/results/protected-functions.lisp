; says: 3 0 1 0
(say (Psqr -9))
(say (Plog 0))
(note (= (Pexp 99) (Pexp 13)))
(say (- (Plog -5) (Plog 5)))
