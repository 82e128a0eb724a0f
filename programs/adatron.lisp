; The AdaTron: after a mistake, move just far enough to put the example on the border.
; That would never move J from 0, so the first step is Hebb's.
(world learner)

(ev* (if (= sigma-j 0)
         sigma-b
         (if (= sigma-j sigma-b) 0 (- (p. J S))))
     S)
