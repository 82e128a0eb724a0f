; error at 2:1: a call starts with a name
((hop) (hop))
