#pragma once

#include "model/snapshot.hpp"

// Writing and reading share this list of a snapshot's JSON keys. Saved reports hold them, so never
// rename or reuse a key. `io.derived` adds a key for scripts that is not read back.
namespace cudoctor {

void fields(auto& io, System& system) {
    io("os", system.os);
    io("architecture", system.architecture);
    io("lacks_avx", system.lacks_avx);
    io("glibc", system.glibc);
    io("shell", system.shell);
    io("wsl", system.wsl);
    io("has_wsl_driver", system.has_wsl_driver);
    io("container", system.container);
    io("has_apt", system.has_apt);
    io("current_folder", system.current_folder);
    io("home", system.home);
    io.variables("variables", "variables_without_folder", system.variables);
    io("page_file_mib", system.page_file_mib);
    io("saved_path", system.saved_path);
}

void fields(auto& io, Adapter& adapter) {
    io.derived("pci_id", adapter.pci_id());
    io("vendor", adapter.vendor);
    io("device", adapter.device);
    io("name", adapter.name);
}

void fields(auto& io, Probe& probe) {
    io("outcome", probe.outcome);
    io("path", probe.path);
    io("step", probe.step);
    io("code", probe.code);
    io("detail", probe.detail);
}

void fields(auto& io, Driver& driver) {
    io("version", driver.version);
    io("cuda_level", driver.cuda_level);
    io("cuda_level_from_table", driver.level_from_table);
    io("kernel_module", driver.kernel_module);
    io.when(driver.module_kind != ModuleKind::Unknown, "module_kind", driver.module_kind);
    io("time_limit_seconds", driver.time_limit_seconds);
    io.group("probes", [&](auto& probes) {
        probes("cuda", driver.cuda);
        probes("nvml", driver.nvml);
        probes("nvidia_smi", driver.nvidia_smi);
    });
}

void fields(auto& io, Gpu& gpu) {
    io("name", gpu.name);
    io.derived("compute_capability",
               gpu.capabilities.size() == 1 ? gpu.capabilities[0] : Version());
    io("possible_capabilities", gpu.capabilities);
    io("source", gpu.source);
    io("visible", gpu.visible);
    io.when(gpu.memory_mib > 0, "memory_mib", gpu.memory_mib);
    io.when(gpu.memory_mib > 0, "free_mib", gpu.free_mib);
    io("mig_instances", gpu.mig_instances);
}

void fields(auto& io, Toolkit& toolkit) {
    io("path", toolkit.folder);
    io("version", toolkit.version);
    io("origin", toolkit.origin);
}

void fields(auto& io, LibraryFile& file) {
    io("path", file.path);
    io("architecture", file.architecture);
    io("version", file.version);
    io("cuda", file.cuda);
    io("abi", file.abi);
    io("fingerprint", file.fingerprint);
    io("link_time", file.link_time);
    io("imports", file.imports);
}

void fields(auto& io, InstalledLibrary& library) {
    fields(io, library.file);
    io("origin", library.origin);
}

void fields(auto& io, Dependency& dependency) {
    io("package", dependency.package);
    io("specifiers", dependency.specifiers);
}

void fields(auto& io, Package& package) {
    io("name", package.name);
    io("version", package.version);
    io("site", package.site);
    io("metadata", package.metadata);
    io("from_conda", package.from_conda);
    io("requirements", package.dependencies);
    io("variant", package.variant);
    io("lost_files", package.lost_files);
    io("other_python", package.other_python);
    io("modules", package.modules);
    io("extra_requirements", package.extra_dependencies);
    io("compiled", package.is_compiled);
    io("from_index", package.from_index);
}

void fields(auto& io, ImportFault& fault) {
    io("kind", fault.kind);
    io("package", fault.package);
    io("path", fault.file);
    io("line", fault.line);
    io("name", fault.name);
    io("provider", fault.provider);
    io("symbols", fault.symbols);
    io("symbol_count", fault.symbol_count);
    io("old_cxx_abi", fault.old_cxx_abi);
    io("provider_old_cxx_abi", fault.provider_old_cxx_abi);
    io("certain", fault.certain);
    io("stopped", fault.stopped);
}

void fields(auto& io, FileOverlap& overlap) {
    io("packages", overlap.packages);
    io("path", overlap.file);
}

void fields(auto& io, HiddenModule& hidden) {
    io("module", hidden.module);
    io("package", hidden.package);
    io("path", hidden.path);
    io("everywhere", hidden.everywhere);
}

void fields(auto& io, BuildTools& tools) {
    io("lacks_compiler", tools.lacks_compiler);
    io("absent_header", tools.absent_header);
    io("asked_for", tools.is_asked_for);
}

void fields(auto& io, StartupHook::Setting& setting) {
    io("name", setting.name);
    io("value", setting.value);
}

void fields(auto& io, StartupHook& hook) {
    io("folders", hook.folders);
    io("variables", hook.variables);
    io("preloads", hook.preloads);
}

void fields(auto& io, EditableModule& module) {
    io("name", module.name);
    io("path", module.folder);
    io("site", module.site);
    io("precedes_path", module.precedes_path);
}

void fields(auto& io, FrameworkRemains& remains) {
    io("framework", remains.framework);
    io("path", remains.path);
}

void fields(auto& io, Python& python) {
    io("kind", python.kind);
    io("version", python.version);
    io("architecture", python.architecture);
    io("executable", python.executable);
    io("program", python.program);
    io("prefix", python.prefix);
    io("base_prefix", python.base_prefix);
    io("program_is_gone", python.program_is_gone);
    io("home_is_wrong", python.home_is_wrong);
    io("fatal_path_file", python.fatal_path_file);
    io("conda_base", python.conda_base);
    io("ssl_folder", python.ssl_folder);
    io("conda_tool", python.conda_tool);
    io("packaged", python.is_store_app);
    io("externally_managed", python.externally_managed);
    io("site", python.site);
    io("user_site", python.user_site);
    io("import_path", python.import_path);
    io("editables", python.editables);
    io("remains", python.remains);
    io("mkl_openmp", python.mkl_openmp);
    io("hook", python.hook);
    io("packages", python.packages);
    io("import_faults", python.import_faults);
    io("overlaps", python.overlaps);
    io("hidden_modules", python.hidden_modules);
    io("conda_packages", python.conda_packages);
    io("build_tools", python.build_tools);
    io("past_limits", python.past_limits);
}

void fields(auto& io, PythonChoice& choice) {
    io("named_by_user", choice.named_by_user);
    io("reason", choice.reason);
    io("source", choice.source);
    io("project", choice.project);
    io("alternatives", choice.alternatives);
    io("store_alias", choice.store_alias);
    io("behind_alias", choice.behind_alias);
    io("launcher", choice.launcher);
}

void fields(auto& io, UnclearSetting& setting) {
    io("script", setting.script);
    io("line", setting.line);
    io("variable", setting.variable);
}

void fields(auto& io, Activation& activation) {
    io("counted", activation.counted);
    io("not_counted", activation.not_counted);
    io("unclear", activation.unclear);
}

void fields(auto& io, LibraryCopy& copy) {
    fields(io, copy.file);
    io("rule", copy.rule);
    io("verdict", copy.verdict);
    io("has_the_symbols", copy.has_the_symbols);
}

void fields(auto& io, Place& place) {
    io("path", place.path);
    io("rule", place.rule);
}

void fields(auto& io, LibraryUse& use) {
    io("name", use.name);
    io.derived("path", use.chosen() != nullptr ? use.chosen()->file.path : std::string());
    io("needed_by", use.needed_by);
    io("by_name", use.by_name);
    io("feature", use.feature);
    io("candidates", use.copies);
    io("searched", use.searched);
    io("missing_symbols", use.missing_symbols);
    io("symbols_needed_by", use.symbols_needed_by);
    io("undefined_symbols", use.undefined_symbols);
    io("toolset_needed", use.toolset_needed);
    io("owner", use.owner);
}

void fields(auto& io, GpuCode& code) {
    io("path", code.path);
    io.targets(code.targets);
}

void fields(auto& io, ImportOrderVariant& variant) {
    io("kind", variant.kind);
    io("framework", variant.other);
    io("libraries", variant.libraries);
}

void fields(auto& io, CudaExtra& cuda_extra) {
    io("request", cuda_extra.request);
    io("requirements", cuda_extra.dependencies);
}

void fields(auto& io, Consumer& consumer) {
    io("name", consumer.id);
    io("title", consumer.title);
    io("architecture", consumer.architecture);
    io("packaged", consumer.is_store_app);
    io("module", consumer.module);
    io("package", consumer.package);
    io("version", consumer.version);
    io("from_conda", consumer.from_conda);
    io("path", consumer.folder);
    io("source_path", consumer.source_folder);
    io("hidden_path", consumer.hidden_folder);
    io("device", consumer.device);
    io("cuda", consumer.cuda);
    io("cudnn", consumer.cudnn);
    io("tensorrt", consumer.tensorrt);
    io("build_source", consumer.build_source);
    io.targets(consumer.targets);
    io("targets_source", consumer.targets_source);
    io("requirements", consumer.dependencies);
    io("supplier", consumer.cuda_extra);
    io("needs_toolkit", consumer.needs_toolkit);
    io("needs_avx", consumer.needs_avx);
    io("libraries", consumer.libraries);
    io("library_code", consumer.library_code);
    io("circumstances", consumer.variants);
}

void fields(auto& io, Compilers& compilers) {
    io("nvcc", compilers.nvcc);
    io("cuda", compilers.cuda);
    io("host", compilers.host);
    io("host_version", compilers.host_version);
    io("oldest_host", compilers.oldest_host);
    io("newest_host", compilers.newest_host);
    io("limits_source", compilers.limits_source);
    io("fitting_host", compilers.fitting_host);
}

void fields(auto& io, PredictionMismatch& mismatch) {
    io("name", mismatch.name);
    io("predicted", mismatch.predicted);
    io("real", mismatch.real);
}

void fields(auto& io, DeepStep& step) {
    io("step", step.kind);
    io("subject", step.subject);
    io("framework", step.consumer);
    io("outcome", step.outcome);
    io.when(step.outcome == DeepOutcome::Skipped, "reason", step.skipped_for);
    io.when(step.went_wrong(), "stage", step.stage);
    io("code", step.code);
    io("detail", step.detail);
    io("version", step.version);
    io.measure("cpu_error", "cpu_error_is_nan", step.cpu_error);
    io.measure("gpu_error", "gpu_error_is_nan", step.gpu_error);
    io("differences", step.mismatches);
}

void fields(auto& io, UnreadableFile& file) {
    io("path", file.path);
    io("reason", file.reason);
}

void fields(auto& io, Snapshot& snapshot) {
    io("system", snapshot.system);
    io("adapters", snapshot.adapters);
    io("driver", snapshot.driver);
    io("gpus", snapshot.gpus);
    io("what_if", snapshot.is_what_if);
    io("toolkits", snapshot.toolkits);
    io.derived("cudnn", snapshot.cudnn_installs());
    io("libraries", snapshot.libraries);
    io("python_choice", snapshot.python_choice);
    io("python", snapshot.python);
    io("activation", snapshot.activation);
    io("frameworks", snapshot.consumers);
    io("extensions", snapshot.extensions);
    io("compilers", snapshot.compilers);
    io("deep", snapshot.deep);
    io("unreadable", snapshot.unreadable);
    io("unfinished_change", snapshot.unfinished_change);
}

} // namespace cudoctor
