"""SpicyAPI's models and prices: fetching, caching, and finding similar ones."""
