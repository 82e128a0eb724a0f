; Collect garbage. A wall is wide, so it lights a front beam and a slanting one at once.
(world robot)

(define (ahead) (max ir-front-left ir-front-right))

(define (wall?) (> (min ahead (max ir-half-left ir-half-right)) 0.06))

(define (only? reading neighbour) (and (> reading 0.1) (< neighbour 0.1)))

(define (veer)
  (repeat 4 turn-right))

(define (roam)
  (if (only? ir-half-right ir-right)
      (repeat 2 turn-right)
      (if (only? ir-half-left ir-left)
          (repeat 2 turn-left)
          (drive 1 0.7))))

(define (search)
  (if wall?
      veer
      (if (> ahead 0.4)
          [forward pick-up
           (if (not holding?) veer)]
          roam)))

(define (carry)
  forward
  (if (> ahead 0.6) [release turn-right turn-right]))

(if holding? carry search)
