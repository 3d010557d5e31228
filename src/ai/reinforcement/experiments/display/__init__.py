"""Terminal tables, Matplotlib figures and JSON."""
