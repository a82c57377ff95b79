"""Agreement between the product's findings and what happens when the real SDKs call the stand-in."""
