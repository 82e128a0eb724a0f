; error at 2:6: expected a number, so this cond needs an else
(say (cond (even? 1)))
