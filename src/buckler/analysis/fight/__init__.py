"""What can be said of one fight: its odds, how it ends, and how it stands now."""
