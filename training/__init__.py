"""The programs that make the engine's weights and its chances. They need NumPy."""
