"""Parzen's method: a class's density is the mean of windows that sit on its rows."""
