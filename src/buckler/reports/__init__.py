"""Results as text, charts and exports."""
