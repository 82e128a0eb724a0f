"""The REPL: forms run at once in a live world, and colon commands do the rest."""
