; error at 2:6: a string can stand only in the world form
(say "hi")
