; error at 3:1: this [ is never closed
hop
[hop (say 1)
