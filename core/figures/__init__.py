"""Results -> Plotly figures, and the scenes that make them live.

Figures are plain dictionaries in Plotly's schema: building `go.Figure` objects costs tens of
milliseconds on every rerun. The tests validate them against `go.Figure`.
"""
