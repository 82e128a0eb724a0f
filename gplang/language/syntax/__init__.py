"""Concrete syntax: reading text into forms, and laying forms out as text."""
