; error at 4:6: AB could be ab or Ab
(var ab 1)
(var Ab 2)
(say AB)
