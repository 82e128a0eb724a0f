; error at 2:1: say takes 1 argument, but has none; write (say ...)
say
