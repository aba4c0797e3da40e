/* The WebAssembly side of `module.js`, which reads and writes the session itself. */

#include "runtime.h"

#define EXPORTED(name) __attribute__((export_name(#name))) name##_for_javascript
#define PAGE 65536

__attribute__((import_module("env"), import_name("milliseconds"))) double milliseconds(void);

static char *memory;

static int64_t nanoseconds(void) { return milliseconds() * 1e6; }

const char *EXPORTED(open)(void) {
    size_t page = __builtin_wasm_memory_grow(0, MEMORY_BYTES / PAGE + 1);
    if (page == SIZE_MAX)
        return "There is not enough memory for the player.";
    memory = (char *)(page * PAGE);
    return prepare_constants(memory);
}

void *EXPORTED(session)(void) { return memory + SESSION; }

void EXPORTED(restore)(int is_for_search) { restore(memory, is_for_search); }

const char *EXPORTED(respond)(int is_search) { return respond(memory, is_search); }
