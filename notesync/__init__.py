"""A build system for the AI-written text in a folder of markdown notes."""

__version__ = "0.3.0"
