"""The search for programs. It knows no particular world."""
