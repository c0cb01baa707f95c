"""Run verifier B as a server (protocol.md, section 6)."""

import sys

from jurat_verifier_b.service.cli import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
