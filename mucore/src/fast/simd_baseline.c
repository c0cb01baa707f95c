/* The vectors that every processor of the architecture has. */
#define KERNELS mu_simd_baseline
#define TARGET
#define LANES 4
#if defined(__aarch64__)
#define NAME "neon"
#define TILE_SIZE 8
#else
#define NAME "sse2"
#define TILE_SIZE 4
#endif
#include "simd.h"
