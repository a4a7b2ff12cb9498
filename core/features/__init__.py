"""Transforms, which change the features before a method sees them. Every fold fits its own."""
