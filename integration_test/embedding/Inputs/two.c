#include "two.h"
#include "one.h"

#include <stdio.h>

int main(void) {
  const int32_t pos32[] = {0, 1}, crd32[] = {7};
  const int64_t pos64[] = {0, 1}, crd64[] = {7};
  const float value = 3;
  one_spvec_f32 narrow = {{9}, pos32, crd32, &value, NULL};
  two_spvec_f32 wide = {{9}, pos64, crd64, &value, NULL};
  if (one_scale(&narrow, &narrow, NULL) || two_scale(&wide, &wide, NULL))
    return 1;
  printf("%g %g %d\n", narrow.values[0], wide.values[0], (int)wide.crd0[0]);
  one_release(narrow.owner);
  two_release(wide.owner);
  return 0;
}
