"""The variation operators, and the typed grammar that they grow code from."""
