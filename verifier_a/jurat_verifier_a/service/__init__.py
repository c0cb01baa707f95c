"""The gRPC server of verifier A. It checks nothing itself: its worker processes do."""
