"""A mixture of Gaussians for each class."""
