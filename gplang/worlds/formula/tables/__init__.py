"""The reader of data tables: CSV and its relatives. docs/tables.md has the rules."""
