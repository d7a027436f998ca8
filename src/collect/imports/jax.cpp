// Simulates JAX's loads, following jax_plugins/xla_cuda12/__init__.py. The plug-in starts with the
// first computation, preloads from NVIDIA's wheels, and then opens each library by its bare name.
#include "collect/imports/simulated_interpreter.hpp"

namespace cudoctor {
namespace {

class Jax final : public Installation {
public:
    Jax(Collector& collector, const Python& python, Consumer found)
        : Installation(std::move(found)) {
        const Host& host = collector.host();
        const Paths paths = host.paths();
        Consumer& build = description();
        const std::string site = paths.parent(build.folder);
        for (const std::string name : {"xla_extension", "_jax"}) {
            if (std::string path = paths.join(site, "jaxlib/" + name + extension_ending(host));
                host.is_file(path)) {
                extension_ = std::move(path);
            }
        }
        build.needs_avx = !build.from_conda && !extension_.empty();
        build.build_source = site;
        const Strings plugins = host.entries(paths.join(site, "jax_plugins"), "xla_cuda");
        if (plugins.empty()) {
            // Up to JAX 0.4.25, CUDA is built into jaxlib.
            const Package* const jaxlib = python.package("jaxlib");
            const bool plain = jaxlib != nullptr && !has_text(jaxlib->version, "+") &&
                               host.entries(paths.join(site, "jax_plugins")).empty();
            build.device = plain && !build.from_conda ? Device::Cpu : Device::Unknown;
            return;
        }
        plugin_ = plugins.back();
        build.device = Device::Cuda;
        build.cuda = Version::parse(after(paths.name(plugin_), "xla_cuda"));
        build.cuda_extra = read_cuda_extra(
            collector, python.package("jax-cuda" + build.cuda.text() + "-plugin"), "with-cuda");
        build.cudnn = cudnn_of_cuda_extra(build.cuda_extra);
    }

    void simulate_import(SimulatedInterpreter& interpreter) const override {
        interpreter.load_extension(extension_);
    }

    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override {
        const Paths paths = interpreter.host().paths();
        const std::string start_up =
            interpreter.collector().text(paths.join(plugin_, "__init__.py"));
        interpreter.preload_from_wheels(
            quoted_words(after(start_up, "def _load_nvidia_libraries"), ".so."), Feature::Gpu);
        // The plug-in's version check is the first code that opens the libraries.
        std::string caller =
            paths.join(paths.parent(consumer().folder),
                       "jax_cuda" + consumer().cuda.text() + "_plugin/_versions.so");
        const std::string plugin = paths.join(plugin_, "xla_cuda_plugin.so");
        interpreter.recorder().load({.name = plugin}, Feature::Gpu);
        if (interpreter.host().is_file(caller)) {
            interpreter.load_extension(caller, Feature::Gpu);
        } else {
            caller = plugin;
        }
        interpreter.load_named(consumer(), caller);
        interpreter.recorder().load_on_demand(consumer().cudnn);
    }

private:
    std::string extension_;
    std::string plugin_; ///< This is the plug-in's folder.
};

} // namespace

InstallationPointer find_jax(Collector& collector, const Python& python) {
    return find_installation<Jax>(collector, python, "jax");
}

} // namespace cudoctor
