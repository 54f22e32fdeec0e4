"""Reading tables, downloading public data, and writing spreadsheets."""
