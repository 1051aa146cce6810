// The same kernels again, on two vectors at once.
#define LEDGE_PAIRED_VECTORS
#include "narrowphase/manifolds.cpp"
