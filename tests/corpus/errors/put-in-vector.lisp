; error at 2:6: expected an array, but senses is a vector[3]
(put senses 0 1)
