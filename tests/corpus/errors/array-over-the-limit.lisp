; error at 2:15: at most 16,777,216 numbers
(var a (array 1e9))
hop
