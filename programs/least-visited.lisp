; Go to the neighbour that has been entered least often. Slow, but it solves any maze.
(world maze)

(define (least? visits)
  (<= visits (min visits-ahead visits-left visits-right visits-behind)))

(if (least? visits-ahead)
    forward
    (if (least? visits-right)
        [turn-right forward]
        (if (least? visits-left)
            [turn-left forward]
            [turn-left turn-left forward])))
