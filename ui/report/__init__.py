"""The two views of the Report page."""
