/* Powers and the error function for WebAssembly, from the sources of musl that come with Zig.
 *
 * They use the GNU C library's algorithm. JavaScript's own differ from Python's in the last bit one time in ten.
 */

#include "pow.c"

#include "__math_invalid.c"
#include "__math_oflow.c"
#include "__math_uflow.c"
#include "__math_xflow.c"
#include "erf.c"
#include "exp_data.c"
#include "pow_data.c"

double exp(double x) { return isfinite(x) ? exp_inline(x, 0, 0) : x < 0 ? 0 : x; }
