"""Prices and amounts, worded once for every place that shows them."""

from decimal import Decimal

from spicy_lsp.catalog.models import Model

PRICE_NAMES = {"input": "input", "cachedInput": "cached input", "cacheWrite": "cache write", "output": "output"}


def dollars(amount: Decimal) -> str:
    whole, _, decimals = f"{amount:,f}".partition(".")
    return f"${whole}.{decimals.rstrip('0').ljust(2, '0')}"


def per_million(model: Model) -> dict[str, Decimal]:
    """Each known price by its name. No source says what the listed rate is the price of."""
    split = model.per_million or {}
    prices = {name: Decimal(split[key]) for key, name in PRICE_NAMES.items() if key in split}
    rate = Decimal(model.rate_per_1k) * 1000 if model.rate_per_1k else None
    if rate is not None and rate not in prices.values():
        prices["listed rate"] = rate
    return prices


def output_price(model: Model) -> Decimal | None:
    prices = per_million(model)
    return prices.get("output", prices.get("listed rate"))


def price_label(model: Model) -> str:
    prices = per_million(model)
    if "input" in prices and "output" in prices:
        return f"{dollars(prices['input'])} in, {dollars(prices['output'])} out per 1M"
    return f"{dollars(prices['listed rate'])} per 1M listed" if "listed rate" in prices else "no price listed"


def hold(model: Model, tokens: int | None) -> str | None:
    """What is held from the balance for this many output tokens, before the messages are counted."""
    price = output_price(model)
    if price is None or tokens is None or not 0 < tokens < 10**9:
        return None
    amount = price * tokens / 1_000_000
    rounded = dollars(round(amount, max(2, 1 - amount.adjusted())))
    return rounded if "output" in per_million(model) else f"an estimated {rounded}"


def token_count(tokens: int) -> str:
    return f"{tokens / 1e6:.2g}M" if tokens >= 1_000_000 else f"{tokens // 1000}K" if tokens >= 1000 else str(tokens)
