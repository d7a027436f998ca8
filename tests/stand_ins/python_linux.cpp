// This program mocks an interpreter. It opens each argument with the real loader, and prints the
// path of every library in the process, or "failed".
#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <string_view>

int main(int argc, char** argv) {
    if (argc > 1 && std::string_view(argv[1]) == "-B") {
        return std::puts("done") < 0 ? 1 : 0; // Any import that cudoctor asks for passes.
    }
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
