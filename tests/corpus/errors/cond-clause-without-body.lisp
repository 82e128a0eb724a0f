; error at 2:7: cond is written
(cond (even?))
