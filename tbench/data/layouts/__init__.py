"""Read users' own folders, tables and DataFrames into works."""
