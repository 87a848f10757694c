// The 5-point stencil as a C programmer would write it, for indexing.py. The
// operand has a border of zeros, so the loop tests no edge.

extern "C" void stencil(long side, const double *__restrict padded,
                        double *__restrict result) {
  const long width = side + 2;
#pragma omp parallel for
  for (long i = 0; i < side; ++i) {
    const double *row = padded + ((i + 1) * width) + 1;
    for (long j = 0; j < side; ++j)
      result[(i * side) + j] = 0.125 * (row[j - width] + row[j + width] +
                                        row[j - 1] + row[j + 1] + (4 * row[j]));
  }
}
