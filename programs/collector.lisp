; Collect garbage. A wall is wide, so it lights three or more beams where an object lights fewer.
(world robot)

(define (lit reading) (if (> reading 0.1) 1 0))
(define (wall?)
  (> (+ (lit ir-left) (lit ir-half-left) (lit ir-front-left)
        (lit ir-front-right) (lit ir-half-right) (lit ir-right))
     2))
(define (close?) (> (min ir-front-left ir-front-right) 0.5))
(define (approach)
  (if (> (- ir-half-left ir-half-right) 0.15)
      (drive 0 0.8)
      (if (> (- ir-half-right ir-half-left) 0.15)
          (drive 0.8 0)
          (drive (- 1 (* 0.6 ir-front-left)) (- 1 (* 0.6 ir-front-right))))))

(if holding?
    (if (and wall? close?) release approach)
    (if wall?
        (repeat 7 turn-right)
        (if close? pick-up approach)))
