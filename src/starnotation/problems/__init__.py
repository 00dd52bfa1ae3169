"""Problems as data, the explanation of each code, and phrases that messages share."""
