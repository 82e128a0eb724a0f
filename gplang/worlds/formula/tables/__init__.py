"""Reading tables as people have them. docs/tables.md has the rules."""
