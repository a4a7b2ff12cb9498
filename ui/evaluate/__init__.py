"""The views of the Evaluate page. Only the one that is shown is computed."""
