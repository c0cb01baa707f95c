"""Homes, processes, Ray and campaigns."""
