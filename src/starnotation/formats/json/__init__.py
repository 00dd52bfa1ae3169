"""Read and write games as JSON."""
