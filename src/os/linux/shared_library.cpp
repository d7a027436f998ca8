#include "os/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/resource.h>
#include <unistd.h>

namespace cudoctor {

SharedLibrary::SharedLibrary(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) {
        error_ = dlerror();
    }
}

std::string SharedLibrary::path() const {
    link_map* map = nullptr;
    return dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

void* SharedLibrary::address_of(const char* name) const { return dlsym(handle_, name); }

void crash_quietly() {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
}

void exit_at_once(int status) { _exit(status); }

} // namespace cudoctor
