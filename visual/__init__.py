"""Pictures: scenes computed from a trace, and the browser player that shows them."""
