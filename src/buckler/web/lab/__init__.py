"""The designer's lab: a page on which rules are edited beside what they do to a fight."""
