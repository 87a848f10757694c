#include "runtime/Host.h"

#include <array>

namespace halley::runtime {

// NOLINTNEXTLINE(readability-function-size): it is one table.
std::span<const Symbol> symbols() {
#define SYMBOL(name)                                                           \
  Symbol { #name, reinterpret_cast<void *>(&(name)) }
  static const std::array table = {
      SYMBOL(halley_main),
      SYMBOL(halley_fail),
      SYMBOL(halley_enter_statement),
      SYMBOL(halley_note),
      SYMBOL(halley_weigh),
      SYMBOL(halley_poll),
      SYMBOL(halley_time),
      SYMBOL(halley_random_key),
      SYMBOL(halley_retain),
      SYMBOL(halley_release),
      SYMBOL(halley_empty),
      SYMBOL(halley_literal),
      SYMBOL(halley_allocate),
      SYMBOL(halley_writable),
      SYMBOL(halley_convert),
      SYMBOL(halley_cumsum),
      SYMBOL(halley_rank),
      SYMBOL(halley_top),
      SYMBOL(halley_solve),
      SYMBOL(halley_cholesky),
      SYMBOL(halley_qr),
      SYMBOL(halley_eigh),
      SYMBOL(halley_svd),
      SYMBOL(halley_shift),
      SYMBOL(halley_set_entry),
      SYMBOL(halley_set_slice),
      SYMBOL(halley_settle),
      SYMBOL(halley_list),
      SYMBOL(halley_contract),
      SYMBOL(halley_network),
      SYMBOL(halley_keeps_order),
      SYMBOL(halley_pack),
      SYMBOL(halley_unpack),
      SYMBOL(halley_read),
      SYMBOL(halley_read_table),
      SYMBOL(halley_write),
      SYMBOL(halley_write_count),
      SYMBOL(halley_print_tensor),
      SYMBOL(halley_show),
      SYMBOL(halley_print_line),
      SYMBOL(halley_print_elapsed),
      SYMBOL(halley_is_uniform),
      SYMBOL(halley_launch),
      SYMBOL(halley_reduce),
      SYMBOL(halley_accumulate),
      SYMBOL(halley_assemble),
      SYMBOL(halley_defer),
      SYMBOL(halley_seek32),
      SYMBOL(halley_seek64),
      SYMBOL(halley_reserve),
      SYMBOL(halley_close_fibre),
      SYMBOL(halley_workspace_add),
      SYMBOL(halley_workspace_drain),
      SYMBOL(halley_workspace_refill),
      SYMBOL(halley_collect),
      SYMBOL(halley_record),
      SYMBOL(halley_scratch_table),
      SYMBOL(halley_upload),
      SYMBOL(halley_fetch),
      SYMBOL(halley_device_empty),
      SYMBOL(halley_device_allocate),
      SYMBOL(halley_device_writable),
      SYMBOL(halley_device_convert),
      SYMBOL(halley_device_shift),
      SYMBOL(halley_device_set_entry),
      SYMBOL(halley_device_launch),
      SYMBOL(halley_device_reduce),
      SYMBOL(halley_device_accumulate),
      SYMBOL(halley_device_assemble),
  };
#undef SYMBOL
  return table;
}

} // namespace halley::runtime
