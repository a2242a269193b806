"""TFT's fast path: tables that its rules fill, and kernels that know none of those rules."""
