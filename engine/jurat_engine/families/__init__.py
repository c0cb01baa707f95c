"""The screens of sweeps. They prune and propose in floating point, and nothing that they say is believed."""
