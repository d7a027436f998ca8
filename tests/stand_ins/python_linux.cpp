// This program mocks an interpreter. It opens each argument with the real loader, and prints the
// path of every library in the process, or "failed".
#include <dlfcn.h>
#include <link.h>

#include <cstdio>

int main(int argc, char** argv) {
    for (int i = 1; i < argc; ++i) {
        if (dlopen(argv[i], RTLD_NOW) == nullptr) {
            std::printf("failed %s\n", dlerror());
            return 0;
        }
    }
    return dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
            std::puts(library->dlpi_name);
            return 0;
        },
        nullptr);
}
