#include "collect/packages/conda_records.hpp"

#include "base/parallel.hpp"

namespace cudoctor {
namespace {

/// The list of files is cut out of the text, since the whole record may be megabytes of JSON.
CondaRecord read_record(const Host& host, const std::string& path, const std::string& site) {
    Strings fields = split(host.paths().name(path), '-');
    CondaRecord record;
    if (fields.size() < 3) {
        return record;
    }
    record.version = fields[fields.size() - 2];
    fields.resize(fields.size() - 2);
    record.name = join(fields, "-");
    const std::string text = host.read_bytes(path).value_or("");
    for (std::string_view rest = after(after(text, "\"files\":"), "[");
         !has_text(before(rest, "\""), "]") && !rest.empty();
         rest = after(after(rest, "\""), "\"")) {
        const std::string file =
            replace_all(std::string(before(after(rest, "\""), "\"")), "\\\\", "/");
        // A name with an escape in it is left out, since its file would seem to be lost.
        if (!file.starts_with(site) || has_text(file, "\\")) {
            continue;
        }
        const std::string_view inner = std::string_view(file).substr(site.size());
        if (const auto top = before(inner, "/");
            top.ends_with(".dist-info") || top.ends_with(".egg-info")) {
            record.metadata = top;
        }
        record.files.append(inner).append("\n");
    }
    return record;
}

} // namespace

std::vector<CondaRecord> read_conda_records(const Host& host, const Python& python) {
    const Paths paths = host.paths();
    const Strings files = host.entries(paths.join(python.prefix, "conda-meta"), "", ".json");
    const std::string site = replace_all(paths.relative(python.site, python.prefix), "\\", "/");
    std::vector<CondaRecord> records(files.size());
    parallel_for(files.size(),
                 [&](std::size_t i) { records[i] = read_record(host, files[i], site + "/"); });
    std::erase_if(records, [](const CondaRecord& record) { return record.name.empty(); });
    return records;
}

} // namespace cudoctor
