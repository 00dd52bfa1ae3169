"""Rating players from their results: samples and Elo, the fit, the SPRT, and the standings."""
