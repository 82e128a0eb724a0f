; says: 4
(var |my (odd) name| 4)
(say |my (odd) name|)
