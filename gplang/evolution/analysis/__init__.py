"""Measurements of a population that play no part in the search."""
