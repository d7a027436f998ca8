# Writes OUTPUT, a C++ file that holds the tables, scripts and templates under ROOT. Run with `cmake -P`.
file(GLOB_RECURSE files RELATIVE "${ROOT}"
     "${ROOT}/data/*" "${ROOT}/scripts/*" "${ROOT}/sdk/*" "${ROOT}/templates/*")
list(FILTER files EXCLUDE REGEX "__pycache__|(^|/)\\.|~$")
list(SORT files)

set(arrays "")
set(entries "")
foreach(path IN LISTS files)
  string(REGEX REPLACE "^data/" "" name "${path}")
  string(MAKE_C_IDENTIFIER "${name}" id)
  file(READ "${ROOT}/${path}" hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND arrays "constexpr char ${id}[] = {${bytes}};\n")
  string(APPEND entries "    {\"${name}\", {${id}, sizeof ${id}}},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"base/data.hpp\"
namespace cudoctor {
namespace {
${arrays}constexpr DataFile files[] = {
${entries}};
} // namespace
std::span<const DataFile> embedded_data() { return files; }
} // namespace cudoctor
")
