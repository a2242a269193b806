"""From bytes to text, and from text to the tables of TOML or the rows of CSV."""
