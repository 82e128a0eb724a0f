"""Making a generation of children from selected parents."""
