; error at 3:6: an array cannot be set
(var a (array 3))
(set a a)
