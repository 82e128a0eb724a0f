; says: 6
(var a 2)
(var b (* a 3))
(say b)
