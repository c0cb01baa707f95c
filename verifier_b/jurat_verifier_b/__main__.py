"""Run verifier B as a server (protocol.md, section 6)."""

import os
import sys

from jurat_verifier_b.service.cli import main

if __name__ == "__main__":
    # By now the workers and the socket are gone, and tearing the interpreter down would only keep the caller waiting.
    os._exit(main(sys.argv[1:]))
