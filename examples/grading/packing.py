"""A first program for a search to improve: 26 equal circles on a grid."""


# EVOLVE-BLOCK-START
def construct():
    return [[(i % 6 + 0.5) / 6, (i // 6 + 0.5) / 6, 0.083] for i in range(26)]


# EVOLVE-BLOCK-END
