"""Check my number: which of the usual habits turn BayesLab's figure into someone else's."""
