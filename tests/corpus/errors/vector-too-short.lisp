; error at 2:10: expected a vector[3], but this is a vector[2]
(say-all #(1 2))
