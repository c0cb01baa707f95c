"""The release. It is a module of its own so that services can read it without the public API."""

RELEASE = "0.1.0"
