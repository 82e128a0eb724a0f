; error at 2:6: this |name| is empty, or not closed
(say |Body mass)
