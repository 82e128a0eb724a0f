"""The world of rules that walk any maze."""
