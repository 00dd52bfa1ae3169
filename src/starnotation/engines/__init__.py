"""The client and the server of CCP, the protocol that engines speak."""
