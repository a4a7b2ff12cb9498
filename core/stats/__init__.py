"""Arrays in, frozen results out: estimates, the model, its boundary and its errors."""
