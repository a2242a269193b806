"""What is wrong with the fields of a file, or hardly meant, in plain words."""
