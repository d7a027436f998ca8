#pragma once

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// The names that the system knows its user and itself by, in any form: "CORP\alice",
/// "alice@corp.example", "gpu7.corp.example".
struct Identity {
    Strings users;
    Strings hosts; ///< Domains too.
};

/// The same machine with the same findings, for strangers to read. Folders' names and variables'
/// values go in only where they are of a listed kind. Users, hosts, GPU UUIDs and credentials are
/// taken out of all other text.
Snapshot redact(Snapshot snapshot, const Findings& findings, const Identity& identity);

} // namespace cudoctor
