"""The artificial ant and its trails."""
