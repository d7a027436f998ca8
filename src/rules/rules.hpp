#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

// A rule is a function in a file of its own, with the check, its evidence and its fix.
namespace cudoctor {

/// Runs every rule, and sorts the findings.
Findings diagnose(const Snapshot& snapshot);
/// Also says what was not judged, for a command that gives a verdict on its target.
Findings diagnose_target(const Snapshot& snapshot);
/// Runs only the rules on libraries and files.
Findings diagnose_libraries(const Snapshot& snapshot);

// The table of codes declares the rules that need nothing but the snapshot.
#define CUDOCTOR_DECLARE_RULE(rule) Findings rule(const Snapshot& snapshot);
CUDOCTOR_CODES(CUDOCTOR_SKIP, CUDOCTOR_DECLARE_RULE)

// The findings of these rules may be the causes of others.
std::optional<Finding> check_driver_state(const Snapshot& snapshot);
std::optional<Finding> check_python_bitness(const Snapshot& snapshot);
Findings check_package_conflicts(const Snapshot& snapshot);
Findings check_companions(const Snapshot& snapshot);

// These rules judge one consumer.
std::optional<Finding> check_processor(const Snapshot& snapshot, const Consumer& consumer);
std::optional<Finding> check_wheel_tag(const Snapshot& snapshot, const Consumer& consumer);
std::optional<Finding> check_cpu_only_build(const Snapshot& snapshot, const Consumer& consumer);
/// A finding on the GPU comes before one on the driver.
Findings check_gpu_and_driver(const Snapshot& snapshot, const Consumer& consumer);
Findings check_library_architecture(const Snapshot& snapshot, const Consumer& consumer);
Findings check_libraries(const Snapshot& snapshot, const Consumer& consumer);
/// Makes one warning of the errors that go away if the program imports or preloads something first.
Findings check_libraries_in_any_program(const Snapshot& snapshot, const Consumer& consumer);
Findings check_import_order(const Snapshot& snapshot, const Consumer& consumer);

// These rules depend on what the others have found.
/// Leaves out the packages that one of the `others` already has installed again.
Findings check_lost_files(const Snapshot& snapshot, const Findings& others);
/// Leaves out the frameworks that one of the `others` already calls broken.
Findings check_coverage(const Snapshot& snapshot, const Findings& others);
void add_deep_results(const Snapshot& snapshot, Findings& findings);
/// Also makes warnings of the errors that an unclear line may remove.
void add_unclear_activation(const Snapshot& snapshot, Findings& findings);
/// Leaves a fix to the user, and says why, where pip would replace a package of conda's or break
/// what another package requires.
void protect_packages(const Snapshot& snapshot, Findings& findings);
/// Adds to the evidence where the start-up hook of an earlier `fix` supplies the faulty library.
void name_startup_hook(const Snapshot& snapshot, Findings& findings);

/// Errors come first, and among them the deepest cause.
void sort_by_depth(Findings& findings);
/// The root's fix is the only one: a consequence's own would lead the user away from it.
void add_consequence(Finding& root, Finding consequence);
/// True if no GPU in use can run a GPU build of any framework, since cuDNN has never supported it.
bool gpus_are_obsolete(const Machine& machine);
/// The loss is an error where the GPU is wanted, which it is unless every consumer is a CPU build.
Severity severity_of_gpu_loss(const Snapshot& snapshot);

} // namespace cudoctor
