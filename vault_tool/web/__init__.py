"""`wiki serve`: the vault in a browser. No other command imports this package."""
