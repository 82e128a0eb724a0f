; error at 2:16: expected a Colour, but this is a number
(note (= shade 1))
