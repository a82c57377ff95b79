"""Checks Python calls to SpicyAPI, in the editor and on the command line."""

__version__ = "0.1.0"
