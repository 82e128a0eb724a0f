; A sketch: go the way that costs least. Evolution fills in the hole.
(world maze)

(define (cost visits distance) (hole visits))

(let ((ahead (cost visits-ahead goal-ahead))
      (left (cost visits-left goal-left))
      (right (cost visits-right goal-right))
      (least (min ahead left right)))
  (cond ((and wall-ahead? wall-left? wall-right?) [turn-left turn-left])
        ((= ahead least) [])
        ((= left least) turn-left)
        (else turn-right)))
forward
