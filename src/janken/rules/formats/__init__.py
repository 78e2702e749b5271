"""Rules as files: each reader gives the same plain data to the one checker."""
