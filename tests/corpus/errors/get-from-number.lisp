; error at 2:11: expected an array or vector, but place is a number
(say (get place 0))
