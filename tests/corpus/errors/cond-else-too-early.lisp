; error at 2:8: else can start only the last clause
(cond (else hop) (even? hop))
