"""Maths that no one method owns: samples, moments, priors, losses and error rates."""
