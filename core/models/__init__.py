"""The Classifier, and one module or folder for each method of estimating p(x | class)."""
