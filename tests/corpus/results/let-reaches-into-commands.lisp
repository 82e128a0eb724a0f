; says: 2
(define (twice action) (let ((n 100)) action action))
(let ((n 0))
  (twice (set n (+ n 1)))
  (say n))
