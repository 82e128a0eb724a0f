; error at 2:2: a define must stand at the top level
[(define f hop)]
