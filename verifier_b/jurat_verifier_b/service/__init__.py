"""The gRPC service around `kinds`. Workers import this package too, so it imports nothing itself."""

ROLE = "verifier-b"
SPEC_VERSION = 1
