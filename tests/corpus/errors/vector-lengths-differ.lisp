; error at 2:17: expected a vector[2], but this is a vector[3]
(say (p. #(1 2) #(1 2 3)))
