; error at 2:1: commands in a row go in [square brackets]
(hop hop)
