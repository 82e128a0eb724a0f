; error at 2:1: if is written (if condition then else)
if
