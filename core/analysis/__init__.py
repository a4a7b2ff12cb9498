"""Study -> results: estimates, the classifier, its errors, and Check my number."""
