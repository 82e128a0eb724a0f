; says: -1.5 70
(say X)
(say |body MASS|)
