"""Results -> blocks. Each topic is put into words and tables here, and nowhere else."""
