; says: 3 105
(SAY (psqr 9))
(Say BLUE)
