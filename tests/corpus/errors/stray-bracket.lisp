; error at 2:4: this ) closes nothing
hop)
