"""Search to a depth for the games that alpha-beta cannot take: with chance, or without just two opponents."""
