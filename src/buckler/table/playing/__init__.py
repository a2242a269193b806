"""Playing: from what a person types to the steps that follow."""
