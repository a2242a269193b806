"""TFT at the table: what is shown, what a referee can change, and how it is saved."""
