; error at 2:8: a variable holds a bool, number or vector
(var y hop)
hop
