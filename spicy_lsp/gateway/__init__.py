"""The service's rules, once: what a model does with each field of a request."""
