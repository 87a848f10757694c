// The C library's functions for the GPU, from libclc, whose OpenCL names mangle
// as these overloads do. A kernel's call of `exp` becomes one of `halley_exp`.

#define HALLEY_UNARY(name)                                                     \
  double name(double);                                                         \
  float name(float);                                                           \
  extern "C" double halley_##name(double x) { return name(x); }                \
  extern "C" float halley_##name##f(float x) { return name(x); }

HALLEY_UNARY(atan)
HALLEY_UNARY(cos)
HALLEY_UNARY(erf)
HALLEY_UNARY(exp)
HALLEY_UNARY(expm1)
HALLEY_UNARY(log)
HALLEY_UNARY(log1p)
HALLEY_UNARY(log2)
HALLEY_UNARY(sin)
HALLEY_UNARY(tan)
HALLEY_UNARY(tanh)

double pow(double, double), fmod(double, double), atan2(double, double);

extern "C" {
/// libclc gets the sign wrong if the exponent is huge. Any such exponent is
/// even, and overflows alike.
double halley_pow(double x, double y) {
  constexpr double huge = 0x1p70;
  return pow(x, __builtin_isfinite(y) && __builtin_fabs(y) > huge
                    ? __builtin_copysign(huge, y)
                    : y);
}
double halley_fmod(double x, double y) { return fmod(x, y); }
double halley_atan2(double y, double x) { return atan2(y, x); }

float halley_atan2f(float y, float x) {
  return float(atan2(double(y), double(x)));
}

/// In doubles, so that a power which a float can hold comes out exact.
float halley_powf(float x, float y) { return float(pow(double(x), double(y))); }
float halley_fmodf(float x, float y) {
  return float(fmod(double(x), double(y)));
}
}
