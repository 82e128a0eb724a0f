"""The route world, in which a program is a fixed list of moves through one maze."""
