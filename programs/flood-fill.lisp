; Flood fill, as micromice run it. Suppose that no wall stands where none has
; been seen, and take the shortest way; when a wall closes that, plan again.
(world maze)

; Cells are numbered row by row. Sides are headings, which `get` wraps.
(var cells (* width height))
(var stride (vector (- width) 1 width -1))
(var walls (array (* 4 cells)))  ; 1 for each side of a cell known to be shut
(var distance (array cells))  ; moves to a goal, plus 1; 0 if not flooded
(var queue (array cells))  ; the goals, then other cells as the flood meets them
(var goals 0)
(var here 0)

(define (beyond cell side) (+ cell (get stride side)))

(define (shut cell side)
  (put walls (+ (* 4 cell) (mod side 4)) 1)
  (put walls (+ (* 4 (beyond cell side)) (mod (+ side 2) 4)) 1))

(define (survey)
  ; A wall at the edge also shuts the far edge, as indices wrap.
  (for x width (shut x 0))
  (for y height
    (shut (* y width) 3)
    (for x width
      (if (goal-at? x y)
          [(put queue goals (+ x (* y width))) (set goals (+ goals 1))]))))

(define (look)
  (if wall-left? (shut here (- heading 1)))
  (if wall-ahead? (shut here heading))
  (if wall-right? (shut here (+ heading 1))))

(define (flood)
  ; Breadth first from the goals, as far as the agent.
  (fill distance 0)
  (for i goals (put distance (get queue i) 1))
  (let ((head 0) (tail goals))
    (while (= (get distance here) 0)
      (let ((cell (get queue head))
            (sides (* 4 cell))
            (further (+ (get distance cell) 1)))
        (for side 4
          (if (= (get walls (+ sides side)) 0)
              (let ((next (beyond cell side)))
                (if (= (get distance next) 0)
                    [(put distance next further)
                     (put queue tail next)
                     (set tail (+ tail 1))])))))
      (set head (+ head 1)))))

(define (downhill? turns)
  (let ((side (mod (+ heading turns) 4)))
    (and (= (get walls (+ (* 4 here) side)) 0)
         (> (get distance here) 1)
         (= (get distance (beyond here side)) (- (get distance here) 1)))))

(if (= goals 0) survey)
(set here (+ column (* row width)))
look
(cond ((downhill? 0) forward)
      ((downhill? 1) turn-right)
      ((downhill? 3) turn-left)
      ((downhill? 2) turn-right)
      (else flood))
