; Depth-first search: enter a new cell if one is beside the agent, and else go
; back the way that this cell was first entered.
(world maze)

(var way-back (array (* width height)))  ; by cell, a heading

(define (here) (+ column (* row width)))

(define (face side)
  (let ((turns (mod (- side heading) 4)))
    (if (= turns 3)
        turn-left
        (repeat turns turn-right))))

(define (explore turns)
  (face (+ heading turns))
  forward
  (put way-back here (+ heading 2)))

(cond ((= visits-ahead 0) (explore 0))
      ((= visits-right 0) (explore 1))
      ((= visits-left 0) (explore 3))
      ((= visits-behind 0) (explore 2))
      (else (face (get way-back here)) forward))
