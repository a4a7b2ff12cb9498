"""The Gaussian method, and the exact theory of Gaussian classes."""
