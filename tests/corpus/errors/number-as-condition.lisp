; error at 2:5: compare it, as in (< a b)
(if place hop)
