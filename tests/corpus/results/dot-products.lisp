; says: 32 5.5
(say (p. #(1 2 3) #(4 5 6)))
(say (pN. #(1 2) (vector 3 (+ 2 2))))
