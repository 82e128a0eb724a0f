; error at 2:6: this if needs an else branch
(say (if true 1))
