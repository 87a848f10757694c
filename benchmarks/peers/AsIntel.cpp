// MKL picks its kernels by the processor's vendor. Loaded before MKL, this
// answers its question with "Intel", so that AMD gets the same kernels.

using VendorTest = int (*)();

extern "C" VendorTest getVendorTest() asm("mkl_serv_get_cpu_true");

VendorTest getVendorTest() {
  return [] { return 1; };
}
