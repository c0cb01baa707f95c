"""The coordinator as other machines see it: certificates, admission, and the methods of each role."""
