"""What the tests, benchmarks, samples and training share: players, simulations, a terminal."""
