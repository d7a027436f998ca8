#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

// A rule is a function in a file of its own, with the check, its evidence and its fix.
namespace cudoctor {

/// Runs every rule, and sorts the findings.
Findings diagnose(const Snapshot& snapshot);
/// Runs `diagnose` and reports what was not judged, for commands that give a verdict on a target.
Findings diagnose_target(const Snapshot& snapshot);
/// Gives the snapshot the other machine's GPUs and driver, and then runs `diagnose_target`.
Findings diagnose_on(Snapshot& snapshot, const Machine& other);
/// Runs only the rules on libraries and files.
Findings diagnose_libraries(const Snapshot& snapshot);

// The table of codes declares the rules that need nothing but the snapshot.
#define CUDOCTOR_DECLARE_RULE(rule) Findings rule(const Snapshot& snapshot);
CUDOCTOR_CODES(CUDOCTOR_SKIP, CUDOCTOR_DECLARE_RULE)

// The findings of these rules may be the causes of others.
std::optional<Finding> check_driver_state(const Snapshot& snapshot);
std::optional<Finding> check_described_driver(const Snapshot& snapshot);
std::optional<Finding> check_python_bitness(const Snapshot& snapshot);
Findings check_package_conflicts(const Snapshot& snapshot);
Findings check_companions(const Snapshot& snapshot);
Findings check_hidden_modules(const Snapshot& snapshot);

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
/// Skips the packages that are the subject of a finding in `others`.
Findings check_overlaps(const Snapshot& snapshot, const Findings& others);
/// Adds the faults of what is installed on top of the frameworks, each under its cause.
void add_package_findings(const Snapshot& snapshot, Findings& findings);
/// Skips the packages that a fix in `others` already reinstalls.
Findings check_lost_files(const Snapshot& snapshot, const Findings& others);
/// Skips the frameworks that already have an error in `others`.
Findings check_coverage(const Snapshot& snapshot, const Findings& others);
void add_deep_results(const Snapshot& snapshot, Findings& findings);
/// Also downgrades to warnings the errors that an unclear script line may repair.
void add_unclear_activation(const Snapshot& snapshot, Findings& findings);
/// Leaves a fix to the user, with the reason, if pip would replace a conda package or break another
/// package's dependency.
void protect_packages(const Snapshot& snapshot, Findings& findings);
/// Rewrites conda's commands for mamba, micromamba or pixi, if that made the environment.
void use_own_conda_tool(const Snapshot& snapshot, Findings& findings);
/// Leaves each repair of a program that PyInstaller has packed to its maker.
void adapt_to_frozen(const Snapshot& snapshot, Findings& findings);
/// Adds evidence if the start-up hook of an earlier `fix` supplies the faulty library.
void name_startup_hook(const Snapshot& snapshot, Findings& findings);

/// Sorts the findings by severity, errors first, and then puts the deepest cause first.
void sort_by_depth(Findings& findings);
/// Drops the consequence's own fix, which would lead the user away from the root's fix.
void add_consequence(Finding& root, Finding consequence);
/// True if no GPU in use can run a GPU build of any framework, since cuDNN has never supported it.
bool gpus_are_obsolete(const Machine& machine);
/// Judges the answer of `which nvcc`. The starter's one entry of `libraries` is its search for
/// nvcc.
Findings check_nvcc(const Snapshot& snapshot, const Consumer& starter);

} // namespace cudoctor
