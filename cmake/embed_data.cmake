# Writes OUTPUT, a C++ file that holds the tables, programs and templates under DATA_DIR. Run with `cmake -P`.
file(GLOB_RECURSE files RELATIVE "${DATA_DIR}" "${DATA_DIR}/*")
list(FILTER files EXCLUDE REGEX "__pycache__|(^|/)\\.|~$")
list(SORT files)

set(arrays "")
set(entries "")
foreach(name IN LISTS files)
  string(MAKE_C_IDENTIFIER "${name}" id)
  file(READ "${DATA_DIR}/${name}" hex HEX)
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
