"""Loopback stand-ins for SpicyAPI and the services that people leave.

They are written from SpicyAPI's guide and share no code with the product, so that they can judge it.
"""
