"""A report for the terminal, a forum, a browser or a spreadsheet, and its chart."""
