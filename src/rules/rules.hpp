#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

// Each function is one rule in a file of its own: the check, its evidence and its fix.
namespace cudoctor {

/// Runs every rule, and sorts the findings.
Findings diagnose(const Snapshot& snapshot);
/// The same for a command that gives a verdict on its target: it also says what was not judged.
Findings diagnose_target(const Snapshot& snapshot);
/// The same with only the rules on libraries and files.
Findings diagnose_libraries(const Snapshot& snapshot);

/// The driver is absent, or there and not working.
std::optional<Finding> check_driver_state(const Snapshot& snapshot);
std::optional<Finding> check_driver_version(const Snapshot& snapshot, const Framework& framework);
std::optional<Finding> check_gpu_architecture(const Snapshot& snapshot, const Framework& framework);
std::optional<Finding> check_gpu_visibility(const Snapshot& snapshot);
std::optional<Finding> check_cpu_only_build(const Snapshot& snapshot, const Framework& framework);
Findings check_package_conflicts(const Snapshot& snapshot);
Findings check_libraries(const Snapshot& snapshot, const Framework& framework);
/// The same, but errors that importing or preloading something first cures become one warning.
Findings check_libraries_in_any_program(const Snapshot& snapshot, const Framework& framework);
Findings check_import_order(const Snapshot& snapshot, const Framework& framework);
Findings check_library_architecture(const Snapshot& snapshot, const Framework& framework);
Findings check_companions(const Snapshot& snapshot);
std::optional<Finding> check_wheel_tag(const Snapshot& snapshot, const Framework& framework);
/// Leaves out the packages that one of the `others` already has installed again.
Findings check_lost_files(const Snapshot& snapshot, const Findings& others);
std::optional<Finding> check_openmp(const Snapshot& snapshot);
std::optional<Finding> check_avx(const Snapshot& snapshot, const Framework& framework);
Findings check_compiling(const Snapshot& snapshot);
std::optional<Finding> check_gpu_memory(const Snapshot& snapshot);
std::optional<Finding> check_unfinished_change(const Snapshot& snapshot);
std::optional<Finding> check_page_file(const Snapshot& snapshot);
std::optional<Finding> check_model_folder(const Snapshot& snapshot);
void add_deep_results(const Snapshot& snapshot, Findings& findings);
std::optional<Finding> check_python_bitness(const Snapshot& snapshot);
Findings check_python_choice(const Snapshot& snapshot);
Findings check_variables(const Snapshot& snapshot);
/// Leaves out the frameworks that one of the `others` already calls broken.
Findings check_coverage(const Snapshot& snapshot, const Findings& others);
/// Also makes warnings of the errors that an unclear line may cure.
void add_unclear_activation(const Snapshot& snapshot, Findings& findings);

/// Leaves a fix to the user, and says why, where pip would replace a package of conda's or break
/// what another package requires.
void protect_packages(const Snapshot& snapshot, Findings& findings);
/// Adds to the evidence where the start-up hook of an earlier `fix` supplies the faulty library.
void name_startup_hook(const Snapshot& snapshot, Findings& findings);
/// Errors come first, and among them the deepest cause.
void sort_by_depth(Findings& findings);
bool has_error(const Findings& findings);
/// The root's fix is the only one: a consequence's own would lead the user away from it.
void add_consequence(Finding& root, Finding consequence);
/// Whether no GPU in use can run a GPU build of any framework: cuDNN has never supported it.
bool gpus_are_obsolete(const Snapshot& snapshot);
/// An error where the GPU is wanted, which it is unless every framework is a CPU build.
Severity severity_of_gpu_loss(const Snapshot& snapshot);

} // namespace cudoctor
