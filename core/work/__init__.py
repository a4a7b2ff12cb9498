"""What a visitor has open: the Settings, the Study, its history, saved work and links."""
