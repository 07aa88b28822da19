"""All that is decided about a table before a search, and applying that to its rows."""
