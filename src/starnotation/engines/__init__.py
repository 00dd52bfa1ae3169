"""Other programs that play, and playing for them: both ends of CCP, the engine protocol."""
