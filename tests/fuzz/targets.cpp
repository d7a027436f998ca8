#include "targets.hpp"

#include <array>
#include <stdexcept>

#include "apply/transaction/journal.hpp"
#include "base/credentials.hpp"
#include "base/encoding.hpp"
#include "collect/files/inspect.hpp"
#include "collect/locate/choice.hpp"
#include "collect/locate/locators.hpp"
#include "collect/logs/reader.hpp"
#include "collect/pins/pins.hpp"
#include "collect/python/packages.hpp"
#include "collect/python/startup_hook.hpp"
#include "collect/snapshot.hpp"
#include "deploy/compare/compare.hpp"
#include "formats/archive/payload.hpp"
#include "formats/binary/embedded_names.hpp"
#include "formats/binary/image.hpp"
#include "formats/binary/ld_cache.hpp"
#include "formats/binary/symbol_names.hpp"
#include "formats/documents.hpp"
#include "formats/python/frozen_archive.hpp"
#include "formats/python/generated_code.hpp"
#include "formats/python/index_page.hpp"
#include "formats/python/marshal.hpp"
#include "formats/python/module_source.hpp"
#include "formats/python/package_version.hpp"
#include "mcp/server.hpp"
#include "memory_host.hpp"
#include "model/json/manifest.hpp"
#include "render/comparison.hpp"
#include "render/environments.hpp"
#include "render/inspection.hpp"
#include "render/json/json.hpp"
#include "render/pins.hpp"
#include "render/redaction.hpp"
#include "render/report_pages.hpp"
#include "render/text/fleet.hpp"
#include "render/text/loads.hpp"
#include "rules/deployment/outputs.hpp"
#include "rules/files/rules.hpp"
#include "rules/logs/rules.hpp"
#include "rules/pins/rules.hpp"
#include "rules/rules.hpp"
#include "templates/project/src/settings.hpp"

namespace cudoctor::fuzz {
namespace {

void promise(bool kept, const char* what) {
    if (!kept) {
        throw std::logic_error(what);
    }
}

/// Half of the inputs get each language.
TextStyle style_for(std::string_view bytes) {
    return {.language = bytes.size() % 2 == 0 ? Language::English : Language::Chinese,
            .verbose = true};
}

void show(const std::string& text) {
    promise(!has_text(text, "\x1b"), "a file's escape code reaches the terminal");
}

/// Splits one input into two files. Without the mark, each file is the whole input.
std::pair<std::string, std::string> halves(std::string_view bytes) {
    constexpr std::string_view mark = "<next file>";
    return {std::string(before(bytes, mark)),
            std::string(has_text(bytes, mark) ? after(bytes, mark) : bytes)};
}

std::unique_ptr<File> file_of(std::string_view bytes) {
    return std::make_unique<MemoryFile>(std::string(bytes));
}

/// True if `inspect` finds no error in the items.
bool inspect(const Host& host, const Strings& items, const TextStyle& style) {
    const auto inspection = inspect_items(host, items, {});
    if (!inspection) {
        return false;
    }
    const TargetMachine machine{
        {{.system = {.os = host.facts().os, .architecture = Architecture::X64},
          .driver = {.version = {576, 57}, .cuda_level = {12, 9}},
          .gpus = {{.name = "GPU", .capabilities = {Version{8, 6}}}}},
         {.python = Python{.version = {3, 11}, .executable = "python"}}}};
    const Assessment assessment = assess(*inspection, machine);
    show(render_inspection_text(*inspection, machine, assessment, style));
    render_inspection_json(*inspection, machine.snapshot.system, assessment, style.language);
    return !has_error(assessment.findings);
}

void diagnose_and_show(const Snapshot& snapshot, const TextStyle& style) {
    const Findings findings = diagnose_target(snapshot);
    show(render_text(snapshot, findings, style));
    for (const auto& consumer : snapshot.consumers) {
        show(render_tree(consumer, snapshot.paths(), style));
    }
    promise(
        static_cast<bool>(parse_report(render_json(snapshot, findings, style.language), "again")),
        "its own JSON does not open as a report");
}

bool library(std::string_view bytes, Os os, const std::string& path) {
    const auto opened = Image::open(file_of(bytes), os);
    if (!opened) {
        return false;
    }
    Image& image = **opened;
    Strings symbols = image.symbols_from("").value_or({});
    for (const auto& import : image.header().imports) {
        append(symbols, image.symbols_from(import).value_or({}));
    }
    append(symbols, Strings{"cudnnGetVersion", "forwarded", "#1"});
    promise(image.lacks(symbols).value_or({}).size() <= symbols.size(), "it lacks more than asked");
    image.forwards(symbols).value_or({});
    image.code_of("cudnnGetVersion").value_or({});
    image.version_resource().value_or({});
    image.gpu_toolkit().value_or({});
    image.find_constants({"_ARRAY_API"}).value_or({});
    read_embedded_names(*file_of(bytes), os, image.fatbin_section().value_or({})).value_or({});

    MemoryHost host(os);
    host.put(path, std::string(bytes));
    inspect(host, {path}, style_for(bytes));
    if (const auto snapshot = collect(host, {.target = path, .libraries_only = true})) {
        diagnose_and_show(*snapshot, style_for(bytes));
    }
    return true;
}

bool pe(std::string_view bytes) { return library(bytes, Os::Windows, R"(C:\work\cudnn64_8.dll)"); }
bool elf(std::string_view bytes) { return library(bytes, Os::Linux, "/work/libcudnn.so.8"); }

bool fatbin(std::string_view bytes) {
    const ByteRange section{0, bytes.size()};
    const auto scan = [&](std::size_t piece) {
        FatbinScanner scanner;
        for (std::size_t at = 0; at < bytes.size(); at += piece) {
            scanner.feed(bytes.substr(at, piece));
        }
        return scanner.targets_within(section);
    };
    promise(scan(bytes.size()) == scan(1 + bytes.size() % 61), "the pieces change the targets");
    Reader reader(file_of(bytes));
    guarded([&] { return read_fatbin_toolkit(reader, section); }).value_or({});
    return !guarded([&] { return read_fatbin_targets(reader, section); }).value_or({}).empty();
}

bool ld_cache(std::string_view bytes) { return static_cast<bool>(read_ld_cache(file_of(bytes))); }

bool models(std::string_view bytes) {
    auto [graph, weights] = halves(bytes);
    MemoryHost host(Os::Linux);
    const std::string path = graph.starts_with('{') ? "/work/m.json" : "/work/m.pdmodel";
    host.put(path, std::move(graph));
    host.put("/work/m.pdiparams", std::move(weights));
    return inspect(host, {path}, style_for(bytes));
}

bool compare(std::string_view bytes, const std::string& ending) {
    auto [a, b] = halves(bytes);
    MemoryHost host(Os::Linux);
    host.put("/work/a" + ending, std::move(a));
    host.put("/work/b" + ending, std::move(b));
    const auto comparison =
        compare_outputs(host, "a" + ending, "b" + ending, {{1e-2, 1e-2}, true, true}, "");
    if (comparison) {
        const Findings findings = check_comparison(*comparison);
        show(render_comparison_text(*comparison, findings, style_for(bytes)));
        render_comparison_json(*comparison, findings, style_for(bytes).language);
    }
    return static_cast<bool>(comparison);
}

bool npy(std::string_view bytes) { return compare(bytes, ".npy"); }
bool npz(std::string_view bytes) { return compare(bytes, ".npz"); }
bool number_text(std::string_view bytes) { return compare(bytes, ".csv"); }

bool installers(std::string_view bytes) {
    const PayloadState state = check_payload(*file_of(bytes)).value_or(PayloadState::None);
    return state == PayloadState::Complete || state == PayloadState::Verified;
}

bool names(std::string_view bytes) {
    const Strings items = split(bytes, '\n');
    inspect(MemoryHost(Os::Windows), items, style_for(bytes));
    return inspect(MemoryHost(Os::Linux), items, style_for(bytes));
}

bool archives(std::string_view bytes) {
    MemoryHost host(Os::Linux);
    // The first line is the file's name.
    const std::string path = "/work/" + replace_all(std::string(before(bytes, "\n")), "/", "_");
    host.put(path, std::string(after(bytes, "\n")));
    return inspect(host, {path}, style_for(bytes));
}

bool logs(std::string_view bytes) {
    LogReader reader;
    const std::size_t cut = bytes.size() / 3;
    reader.feed(bytes.substr(0, cut));
    reader.feed(bytes.substr(cut));
    const LogReading reading = reader.finish();
    const Findings findings = diagnose_log(reading, nullptr);
    show(render_log_text(reading, reading.facts.system, findings, style_for(bytes)));
    render_log_json(reading, reading.facts.system, findings, style_for(bytes).language);
    return !findings.empty();
}

bool reports(std::string_view bytes) {
    const auto report = parse_report(decode_marked_text(bytes), "report.json");
    if (!report) {
        return false;
    }
    show(render_survey_text({report->environments}, {}));
    const Result<Snapshot> snapshot = report->snapshot;
    const TextStyle style = style_for(bytes);
    diagnose_and_show(*snapshot, style);
    const Findings findings = diagnose(*snapshot);
    show(render_fleet({{"one", "report.json", snapshot, findings}}, style, false));
    const Snapshot redacted = redact(*snapshot, findings, {{"user"}, {"host"}});
    promise(is_saved_report(render_markdown({{&redacted, &findings}}, "cudoctor 1.0", style)),
            "a report is not known for one");
    promise(!has_text(render_html({{&redacted, &findings}}, "cudoctor", style), "<script"),
            "a report's text becomes markup");
    return true;
}

bool journal(std::string_view bytes) {
    auto [header, batch] = halves(bytes);
    MemoryHost host(Os::Linux);
    host.put("/journal/1/finished.json", std::move(header));
    host.put("/journal/1/batch-1.json", std::move(batch));
    const RepairContext context{.host = &host};
    try {
        const Journal stored(context, "/journal/1");
        stored.describe();
        return stored.batches().size() == 1;
    } catch (const Failure& failure) {
        promise(!failure.reason.in(style_for(bytes).language).empty(), "a refusal has no reason");
        return false;
    }
}

bool manifests(std::string_view bytes) {
    const auto manifest = parse_manifest(bytes, "cudoctor-bundle.json");
    if (manifest) {
        const std::string written = manifest_text(*manifest);
        const auto again = parse_manifest(written, "again");
        promise(again && manifest_text(*again) == written, "a manifest changes as it is saved");
    }
    return static_cast<bool>(manifest);
}

bool settings(std::string_view bytes) {
    try {
        app::parse_settings(std::string(bytes));
        return true;
    } catch (const app::SettingsError&) {
        return false;
    }
}

bool start_up_files(std::string_view bytes) {
    bool counted = false;
    for (const Shell shell : {Shell::Bash, Shell::Fish, Shell::Cmd, Shell::PowerShell}) {
        const bool windows = shell == Shell::Cmd || shell == Shell::PowerShell;
        MemoryHost host(windows ? Os::Windows : Os::Linux);
        const auto put = [&](const std::string& name, std::string_view content) {
            host.put(host.absolute(name), std::string(content));
        };
        const std::string commands = windows ? "Scripts/" : "bin/";
        const std::string site = windows ? "Lib/site-packages/" : "lib/python3.11/site-packages/";
        put("pyvenv.cfg", "version = 3.11.9\n");
        put(commands + (windows ? "python.exe" : "python"), "");
        put(site + "a.pth", "import finder\n" + std::string(bytes));
        put(site + "finder.py", bytes);
        for (const char* name : {hook_starter_name, hook_program_name, hook_list_name}) {
            put(site + name, bytes);
        }
        for (const char* script : {"activate", "activate.fish", "activate.bat", "Activate.ps1"}) {
            put(commands + script, bytes);
        }
        const auto snapshot =
            collect(host, {.target = ".", .libraries_only = true, .shell = shell});
        promise(static_cast<bool>(snapshot), "a script ends the check");
        diagnose_and_show(*snapshot, style_for(bytes));
        counted = counted || !snapshot->activation.counted.empty() ||
                  (snapshot->python && !snapshot->python->hook.preloads.empty());
    }
    return counted;
}

bool locators(std::string_view bytes) {
    for (const Os os : {Os::Linux, Os::Windows}) {
        MemoryHost host(os);
        for (const char* name : {"run.bat", "run.sh", "tool.exe", "a.ipynb", "environment.yml",
                                 "webui.bat", "webui-user.bat", "poetry.lock", "poetry.toml",
                                 ".pdm-python", ".vscode/settings.json", "kernel.json"}) {
            host.put(host.absolute(name), std::string(bytes));
        }
        Collector collector(host, false);
        for (const char* target : {"run.bat", "run.sh", "tool.exe", "a.ipynb"}) {
            static_cast<void>(choose_python(collector, target, true));
        }
        read_kernel(host, host.absolute("kernel.json"));
    }
    return !parse_yaml(bytes).children.empty() || !parse_toml(bytes).children.empty() ||
           has_text(bytes, "python");
}

bool frozen(std::string_view bytes) {
    MemoryHost host(Os::Linux);
    host.put("/app", std::string(bytes));
    const auto file = host.open("/app");
    const FrozenArchive archive = read_frozen_archive(**file).value_or(FrozenArchive());
    bool has_constants = false;
    for (const auto& [path, code] : list_frozen_modules(**file, archive).value_or({})) {
        has_constants =
            has_constants || !read_frozen_constants(**file, archive, code).value_or("").empty();
    }
    // The fuzzer seldom gets through the compression, so it also feeds the code's reader directly.
    const Version python{3, 11};
    const auto source =
        guarded([&] { return constant_assignments(*unmarshal(bytes, python), python); });
    return has_constants || static_cast<bool>(source);
}

bool dependencies(std::string_view bytes) {
    const auto of_extra = [&](const std::string& extra) {
        return parse_dependencies(bytes, {Os::Linux, Version{3, 11}, extra});
    };
    for (const auto& dependency : of_extra("")) {
        promise(dependency.pin().empty() || dependency.allows(dependency.pin()) ||
                    has_text(dependency.specifiers, ","),
                "a pin does not allow its own version");
    }
    return !of_extra("").empty() || !of_extra("gpu").empty();
}

bool python_source(std::string_view bytes) {
    const ModuleSource source = scan_module(bytes, "own", {Os::Linux, Version{3, 11}});
    for (const auto& statement : source.imports) {
        promise(statement.offset < bytes.size(), "an import lies outside its file");
    }
    const GeneratedCode code = read_generated_code(bytes);
    const std::string name = demangle(std::string(bytes));
    promise(name.size() <= 4 * bytes.size(), "a demangled name is far longer than its symbol");
    return !source.imports.empty() || code.oldest_runtime.known() || name != bytes;
}

/// The first two lines are versions, and the third holds specifiers.
bool versions(std::string_view bytes) {
    Strings lines = split(bytes, '\n');
    lines.resize(3);
    const auto one = PackageVersion::parse(lines[0]);
    const auto other = PackageVersion::parse(lines[1]);
    const Dependency dependency{"a", lines[2].substr(0, 200)};
    promise(!one || !other || (*one < *other) == (*other > *one), "the order is not symmetric");
    promise(!one || Dependency{"a", "==" + lines[0]}.allows(lines[0]), "a version is not itself");
    return one && other && dependency.allows(lines[0]) && dependency.overlaps({"a", ">0"});
}

bool index_pages(std::string_view bytes) {
    const auto wheels = read_index_page(bytes, "https://example.invalid/simple/name/");
    for (const auto& wheel : wheels) {
        promise(wheel.url.starts_with("http"), "a page leads to a local file");
        promise(!has_text(wheel.name, "/") && !has_text(wheel.name, "\\"),
                "a name leaves its folder");
    }
    return !wheels.empty();
}

bool pins(std::string_view bytes) {
    MemoryHost host(Os::Linux);
    host.put("/base.txt", "torch==2.6.0\n");
    Machine machine{.gpus = {{.name = "GPU", .capabilities = {Version{7, 0}}}}};
    machine.system.os = bytes.size() % 2 == 0 ? Os::Linux : Os::Windows;
    bool is_read = false;
    for (const char* path :
         {"/requirements.txt", "/pyproject.toml", "/uv.lock", "/environment.yml"}) {
        if (auto list = PinReader(host, {machine.system.os}, false).read(path, bytes)) {
            is_read = is_read || !list->pins.empty();
            const PinsDiagnosis diagnosis = diagnose_pins(std::move(*list), machine);
            promise(!has_text(render_pins_text(diagnosis, {}), "\x1b"),
                    "a list's escape code reaches the terminal");
        }
    }
    return is_read;
}

bool mcp_messages(std::string_view bytes) {
    const MemoryHost host(Os::Linux);
    const api::Session session{&host};
    bool has_result = false;
    mcp::Server server({&session}, [&](std::string_view line) {
        promise(line.find('\n') + 1 == line.size(), "an answer is not one line");
        promise(!has_text(line, "\"code\":-32603"), "a message causes an internal error");
        has_result = has_result || has_text(line, "\"result\"");
    });
    server.feed(bytes);
    server.finish();
    return has_result;
}

bool credentials(std::string_view bytes) {
    const std::string json = hide_credentials(render_json_error(Message::verbatim(bytes), {}));
    promise(parse_report(json, "").error().id() != "report.not-json", "hiding breaks the JSON");
    return hide_credentials(bytes) != bytes;
}

} // namespace

std::span<const Target> targets() {
    static constexpr std::array<Target, 27> all{{{"pe", pe},
                                                 {"elf", elf},
                                                 {"fatbin", fatbin},
                                                 {"ld-cache", ld_cache},
                                                 {"models", models},
                                                 {"npy", npy},
                                                 {"npz", npz},
                                                 {"number-text", number_text},
                                                 {"installers", installers},
                                                 {"names", names},
                                                 {"archives", archives},
                                                 {"logs", logs},
                                                 {"reports", reports},
                                                 {"journal", journal},
                                                 {"manifests", manifests},
                                                 {"start-up", startup_manifest},
                                                 {"environments", start_up_files},
                                                 {"locators", locators},
                                                 {"frozen", frozen},
                                                 {"requirements", dependencies},
                                                 {"python-source", python_source},
                                                 {"index-pages", index_pages},
                                                 {"pins", pins},
                                                 {"mcp", mcp_messages},
                                                 {"versions", versions},
                                                 {"credentials", credentials},
                                                 {"settings", settings}}};
    return all;
}

const Target& target_named(std::string_view name) {
    const auto all = targets();
    const auto found = std::ranges::find(all, name, &Target::name);
    promise(found != all.end(), "there is no such target");
    return *found;
}

} // namespace cudoctor::fuzz
