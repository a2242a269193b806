"""Fight, rules and roster files: reading them as people save them, and writing them."""
