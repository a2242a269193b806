"""What any game is: its prompts and events, its schema, and what else it may offer."""
