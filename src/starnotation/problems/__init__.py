"""Problems as data, what each means, and the words that they are told in."""
