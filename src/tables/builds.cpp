#include "tables/builds.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/lists.hpp"
#include "tables/addons.hpp"

namespace cudoctor {
namespace {

const DataNode& curated() {
    static const DataNode file = load_data("builds.toml");
    return file;
}

const DataNode& generated() {
    static const DataNode file = load_data("releases.toml");
    return file;
}

void require(Build& build, const Strings& texts) {
    for (const auto& text : texts) {
        build.dependencies.push_back(Dependency::parse(text));
    }
}

void set_pythons(Build& build, const Strings& range) {
    if (!range.empty()) {
        build.first_python = Version::parse(range.front());
        build.last_python = Version::parse(range.back());
    }
}

void set_targets(Build& build, const std::vector<DataNode>& cubins) {
    if (!cubins.empty()) {
        build.targets = read_rows(
            cubins, [](const DataNode& cubin) { return GpuTarget::parse(cubin.value, false); });
    }
}

Build read_row(const DataNode& row, Os os) {
    const Strings gpus = row.texts("gpus");
    Build build{.product = find_first(
                    products(), [&](const Product& p) { return p.id == row.text("product"); }),
                .package = row.text("package"),
                .os = os,
                .glibc = os == Os::Linux ? row.version("glibc") : Version(),
                .cuda = row.version("cuda"),
                .cudnn = row.version("cudnn"),
                .tensorrt = row.version("tensorrt"),
                .oldest_gpu = Version::parse(gpus.empty() ? "" : gpus.front()),
                .newest_gpu = Version::parse(gpus.size() < 2 ? "" : gpus.back()),
                .local = row.text("local"),
                .extra = row.text("extra"),
                .url = row.text("url"),
                .needs = row.texts("needs"),
                .pins = row.texts("pins"),
                .unconfirmed = row.flag("unconfirmed"),
                .lacks_ptx = row.flag("no_ptx"),
                .needs_fix = contains(row.texts("needs_fix"), std::string(name_of(os))),
                .extra_wheels = row.texts("extra_wheels"),
                .anchor_cudas = row.texts("anchor_cuda"),
                .is_apart = row.flag("apart"),
                .is_compiled = row.flag("compiled"),
                .is_paired = row.flag("paired")};
    if (build.product == nullptr) {
        throw std::runtime_error("builds.toml has no product " + row.text("product"));
    }
    for (const auto& option : row.texts("options")) {
        build.options.push_back(replace_all(option, "{os}", name_of(os)));
    }
    set_pythons(build, row.texts("python"));
    set_targets(build, row.rows("cubins"));
    require(build, row.texts("requires"));
    return build;
}

/// A wheel from PyTorch's own index pins the NVIDIA wheels for its CUDA, which may not be PyPI's.
void take_variant(Build& build, const DataNode& release) {
    if (build.cuda.known() && release.version("cuda") == build.cuda) {
        build.local.clear();
        build.options.clear();
        build.unconfirmed = build.unconfirmed && release.rows("cubins").empty();
        set_targets(build, release.rows("cubins"));
        return;
    }
    // The builds for one CUDA major share their NCCL.
    const std::string nccl = "nvidia-nccl-cu" + std::to_string(build.cuda.major());
    std::erase_if(build.dependencies, [&](const Dependency& r) {
        return r.package.starts_with("nvidia-") && r.package != nccl;
    });
    if (build.os == Os::Linux && build.cuda.known()) {
        const std::string suffix = "-cu" + std::to_string(build.cuda.major());
        require(build, {"nvidia-cudnn" + suffix + "==" + build.cudnn.text() + ".*",
                        "nvidia-cuda-runtime" + (build.cuda.major() < 13 ? suffix : "") +
                            "==" + build.cuda.text() + ".*"});
    }
}

Build with_release(Build build, const DataNode& release) {
    build.version = release.text("version");
    build.glibc = std::max(build.glibc, release.version("glibc"));
    set_pythons(build, release.texts("python"));
    require(build, release.texts("requires"));
    require(build, build.extra.empty() ? Strings() : release.texts("extra"));
    if (!build.local.empty()) {
        take_variant(build, release);
    } else if (build.cuda.known()) {
        build.cuda = std::max(build.cuda, release.version("cuda").first(2));
        set_targets(build, release.rows("cubins"));
    } else if (!build.product->anchor.empty() && release.version("cuda").known()) {
        build.anchor_cudas = {release.text("cuda")};
    }
    return build;
}

std::vector<const DataNode*> releases_of(const std::string& package, Os os) {
    std::vector<const DataNode*> releases;
    for (const auto& release : generated()["packages"].rows(package)) {
        if (release.text("os") == name_of(os)) {
            releases.push_back(&release);
        }
    }
    return releases;
}

/// Merges in a front-end package, such as jax for jaxlib, which has dependencies of its own.
void add_front(const Build& build, const std::string& front, std::vector<Build>& builds) {
    for (const DataNode* release : releases_of(front, build.os)) {
        const Strings pythons = release->texts("python");
        Build both = build;
        both.first_python = std::max(build.first_python, Version::parse(pythons.at(0)));
        both.last_python = std::min(build.last_python, Version::parse(pythons.at(1)));
        if (release->text("version") == build.version && both.first_python <= both.last_python) {
            require(both, release->texts("requires"));
            builds.push_back(std::move(both));
        }
    }
}

std::vector<Build> listed_builds(const DataNode& row, Os os) {
    const Build common = read_row(row, os);
    std::vector<Build> builds;
    for (const auto& version : row.texts("versions")) {
        builds.push_back(common);
        builds.back().version = version;
    }
    const Strings sources =
        row.rows("releases").empty() ? Strings{common.package} : row.texts("releases");
    const Version from = row.version("from");
    const Version to = row.version("to");
    // Makers publish more releases for Windows on their own index than on PyPI.
    const Os listed_for = row.flag("makers") ? Os::Linux : os;
    for (const DataNode* release : releases_of(sources.front(), listed_for)) {
        const Version version = release->version("version");
        if (!from.known() || version < from || (to.known() && version.first(to.size()) > to)) {
            continue;
        }
        Build build = with_release(common, *release);
        if (sources.size() > 1) {
            add_front(build, sources.back(), builds);
        } else {
            builds.push_back(std::move(build));
        }
    }
    return builds;
}

const AddOn& addon_of(const Build& build) {
    const AddOn* const addon = find_addon(build.package);
    if (addon == nullptr) {
        throw std::runtime_error("addons.toml has no package " + build.package);
    }
    return *addon;
}

/// Adds the build once for each range of its anchor's releases that the pairs give it.
void add_paired(const Build& build, std::vector<Build>& builds) {
    for (const auto& range : addon_of(build).anchors_for(build.version)) {
        builds.push_back(build);
        builds.back().dependencies.push_back({build.product->anchor, range});
    }
}

/// Adds a build for each row of the makers' wheels. A row's own release outranks that of `listed`.
void add_makers(const Build& listed, std::vector<Build>& builds) {
    for (const auto& wheels : addon_of(listed).wheels) {
        const Dependency anchor{listed.product->anchor, wheels.anchor};
        const auto excludes = [&](const Dependency& own) {
            return own.package == anchor.package && !own.overlaps(anchor);
        };
        if (wheels.os.value_or(listed.os) != listed.os ||
            std::ranges::any_of(listed.dependencies, excludes)) {
            continue;
        }
        Build& build = builds.emplace_back(listed);
        build.makers = &wheels;
        build.is_apart = true;
        build.anchor_cudas = wheels.cudas;
        build.dependencies.push_back(anchor);
        build.glibc = listed.os == Os::Linux ? listed.glibc : Version();
        if (!wheels.version.empty()) {
            build.version = wheels.version;
            build.first_python = wheels.first_python;
            build.last_python = wheels.last_python;
        }
    }
}

void add_row(const DataNode& row, Os os, std::vector<Build>& builds) {
    if (row.flag("makers") && !row.version("from").known()) {
        add_makers(read_row(row, os), builds);
        return;
    }
    for (Build& build : listed_builds(row, os)) {
        if (row.flag("makers")) {
            add_makers(build, builds);
        } else if (build.is_paired) {
            add_paired(build, builds);
        } else {
            builds.push_back(std::move(build));
        }
    }
}

Advice read_advice(const DataNode& row) {
    return {parse_enum<Os>(row.text("os")), row.text("beside"),
            Message::translated(row["says"].text("en"), row["says"].text("zh"))};
}

void finish(Build& build) {
    const std::string package(before(build.package, "-cpu"));
    for (const auto& limit : numpy_limits()) {
        if (limit.package == package && Version::parse(build.version) < limit.before) {
            add_once(build.pins, "numpy<2");
        }
    }
    require(build, build.pins);
    for (const auto& dependency : build.dependencies) {
        if (dependency.package.starts_with("nvidia-cudnn") && dependency.floor().known()) {
            build.cudnn = dependency.floor().first(2);
        }
    }
}

} // namespace

const std::vector<Product>& products() {
    static const auto all = read_rows(curated().rows("product"), [](const DataNode& row) {
        return Product{row.text("id"),
                       row.text("title"),
                       row.texts("names"),
                       row.text("framework"),
                       row.text("anchor"),
                       row.flag("avx"),
                       row.flag("archive"),
                       row.texts("brings"),
                       row.flag("sampled"),
                       row.flag("extras"),
                       read_rows(row.rows("advice"), read_advice)};
    });
    return all;
}

const Product* find_product(std::string_view name) {
    const DataNode* const row = find_first(
        curated().rows("build"), [&](const DataNode& r) { return r.text("package") == name; });
    return find_first(products(), [&](const Product& product) {
        return product.id == name || contains(product.names, name) ||
               (row != nullptr && row->text("product") == product.id);
    });
}

std::string Build::pin() const {
    if (!requirement.empty()) {
        return requirement;
    }
    return package + (extra.empty() ? "" : "[" + extra + "]") + "==" + version +
           (local.empty() ? "" : "+" + local);
}

std::string Build::index() const {
    if (!options.empty()) {
        return options.back();
    }
    return has_text(requirement, "://") ? requirement : url;
}

const std::vector<Build>& known_builds() {
    static const std::vector<Build> all = [] {
        std::vector<Build> builds;
        for (const auto& row : curated().rows("build")) {
            for (const Os os : {Os::Linux, Os::Windows}) {
                if (parse_enum<Os>(row.text("os")).value_or(os) == os) {
                    add_row(row, os, builds);
                }
            }
        }
        std::vector<std::pair<Version, std::size_t>> order;
        for (auto& build : builds) {
            finish(build);
            order.emplace_back(Version::parse(build.version), order.size());
        }
        std::ranges::stable_sort(order, [&](const auto& one, const auto& other) {
            const auto rank = [&](const auto& entry) {
                const Build& build = builds[entry.second];
                return std::make_tuple(std::cref(entry.first),
                                       !build.needs_fix && build.cuda.known(),
                                       std::cref(build.cuda));
            };
            return rank(other) < rank(one);
        });
        std::vector<Build> sorted;
        sorted.reserve(builds.size());
        for (const auto& [version, index] : order) {
            sorted.push_back(std::move(builds[index]));
        }
        return sorted;
    }();
    return all;
}

const Build* find_build(std::string_view package, std::string_view version, Os os,
                        const Version& cuda) {
    const auto matches = [&](const Build& build) {
        const std::size_t parts = std::min(build.cuda.size(), cuda.size());
        return build.package == package && build.version == before(version, "+") &&
               build.os == os && parts > 0 && build.cuda.first(parts) == cuda.first(parts);
    };
    const Build* const first = find_first(known_builds(), matches);
    const bool ambiguous = std::ranges::any_of(known_builds(), [&](const Build& build) {
        return matches(build) && build.cuda != first->cuda;
    });
    return ambiguous ? nullptr : first;
}

std::string date_of_data() { return generated().text("date"); }

} // namespace cudoctor
