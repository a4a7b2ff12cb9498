"""Small things that only the browser can do."""
