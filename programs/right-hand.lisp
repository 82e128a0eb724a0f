; Keep your right hand on the wall.
(world maze)

(if wall-right?
    (if wall-ahead? turn-left forward)
    [turn-right forward])
