#pragma once

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// The names of the user and the machine, in any form: "CORP\alice", "alice@corp.example" or
/// "gpu7.corp.example".
struct Identity {
    Strings users;
    Strings hosts; ///< The hosts include domains.
};

/// Returns a snapshot that is safe to share and gives the same findings. Folder names and variable
/// values pass through allowlists. Users, hosts, GPU UUIDs and credentials are removed everywhere.
Snapshot redact(Snapshot snapshot, const Findings& findings, const Identity& identity);

} // namespace cudoctor
