"""The part of check.pyz that is not verifier B. It imports only the standard library, and itself by relative names."""
