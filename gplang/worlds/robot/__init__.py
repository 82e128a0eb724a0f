"""The garbage-collecting robot and its arena."""
