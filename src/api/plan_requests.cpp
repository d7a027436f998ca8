#include "api/plan_requests.hpp"

#include <re2/re2.h>

#include "api/plan_others.hpp"
#include "api/typed_versions.hpp"
#include "base/lists.hpp"
#include "solver/unlisted.hpp"
#include "tables/addons.hpp"

namespace cudoctor::api {
namespace {

Strings product_ids() {
    Strings ids;
    for (const auto& product : products()) {
        ids.push_back(product.id);
    }
    return ids;
}

/// Returns the version specifiers in pip's syntax, or nullopt if a clause has an unsupported form.
std::optional<std::string> normal_specifiers(const std::string& typed) {
    static const RE2 form(
        R"((==?|!=|~=|[<>]=?)v?(\d{1,9}(?:\.\d{1,9})*)(\.[*x]|\.post\d+|\+cpu|\+cu\d+)?)");
    Strings clauses;
    for (const auto& clause : split_words(lower(typed), ",")) {
        std::string comparison;
        std::string release;
        std::string ending;
        if (!RE2::FullMatch(clause, form, &comparison, &release, &ending)) {
            return std::nullopt;
        }
        comparison = comparison == "=" ? "==" : comparison; // conda writes "=" for "==".
        // Users write ==2.4 to mean any 2.4.x.
        const bool open =
            comparison == "==" && ending.empty() && Version::parse(release).size() < 3;
        clauses.push_back(
            comparison.append(release).append(open || ending == ".x" ? ".*" : ending));
    }
    return join(clauses, ",");
}

/// Applies an extra or local version such as "cu118" or "cpu". Returns false for an unknown word.
bool take_variant(std::string_view word, Request& request) {
    const std::string variant = replace_all(replace_all(lower(word), "_", "-"), "-pip", "");
    if (const Version cuda = parse_typed_cuda(before(variant, "-local")); cuda.known()) {
        request.cuda = cuda;
        return true;
    }
    request.only_cpu = request.only_cpu || variant == "cpu";
    // The GPU extras are accepted and ignored, because a plan includes the GPU libraries anyway.
    return contains(Strings{"", "cpu", "gpu", "cuda", "cudnn", "and-cuda", "ctk"}, variant);
}

std::string plain_text(const std::string& typed) {
    return replace_all(std::string(trim(typed, " \"'")), "@", "==");
}

/// Users write requirements more loosely than PEP 508 allows.
Dependency split_requirement(const std::string& text) {
    const std::size_t end = std::min(text.find_first_of("<>=!~"), text.size());
    return {normal_package_name(trim(before(text.substr(0, end), "["))),
            replace_all(text.substr(end), " ", "")};
}

Result<Request> parse_request(const std::string& typed, const Product* product) {
    const std::string text = plain_text(typed);
    const Dependency wanted = split_requirement(text);
    const auto specifiers = normal_specifiers(wanted.specifiers);
    const std::string_view after_extras = trim(after(text, "]"));
    if (!specifiers || (wanted.specifiers.empty() && !after_extras.empty())) {
        return Message("plan.bad-constraint").with("text", typed);
    }
    Request request{.product = product,
                    .specifiers = *specifiers,
                    .package = has_text(wanted.package, "-cu") ? wanted.package : "",
                    .only_cpu = wanted.package.ends_with("-cpu")};
    const Strings extras = split_words(before(after(text, "["), "]"), ", ");
    if (product->takes_extras) {
        request.extras = join(extras, ",");
        return DependencyLine::parse("a[" + request.extras + "]")
                   ? Result<Request>(request)
                   : Message("plan.unknown-extra").with("text", typed);
    }
    for (const auto& extra : extras) {
        if (!take_variant(extra, request)) {
            return Message("plan.unknown-extra").with("text", typed);
        }
    }
    return request;
}

/// A companion is built like its anchor, so torchvision==0.21.0+cu118 picks the CUDA of torch.
Request anchor_of(const Request& companion) {
    Request anchor{.product = find_product(companion.product->anchor),
                   .cuda = companion.cuda,
                   .only_cpu = companion.only_cpu};
    take_variant(before(after(companion.specifiers, "+"), ","), anchor);
    return anchor;
}

/// Adds or merges the request. Returns false if another build of the product is already requested.
bool add_request(const Request& request, Requests& requests) {
    Request* const same =
        find_first(requests, [&](const Request& r) { return r.product == request.product; });
    if (same == nullptr) {
        requests.push_back(request);
        return true;
    }
    if ((!same->package.empty() && !request.package.empty() && same->package != request.package) ||
        (same->cuda.known() && request.cuda.known() && same->cuda != request.cuda)) {
        return false;
    }
    same->specifiers = trim(same->specifiers + "," + request.specifiers, ",");
    same->package = request.package.empty() ? same->package : request.package;
    same->cuda = request.cuda.known() ? request.cuda : same->cuda;
    same->extras = trim(same->extras + "," + request.extras, ",");
    same->only_cpu = same->only_cpu || request.only_cpu;
    return !same->only_cpu || !same->cuda.known();
}

/// Adds the request after the products that it runs on.
bool add_with_anchor(const Request& request, Requests& requests) {
    if (!request.product->anchor.empty() && !add_request(anchor_of(request), requests)) {
        return false;
    }
    // The application goes before what it brings, so that it is the one to get its newest release.
    const bool added = add_request(request, requests);
    for (const auto& id : request.product->brings) {
        add_request({.product = find_product(id)}, requests);
    }
    return added;
}

Result<void> add_item(const std::string& item, WantedPackages& wanted) {
    const Product* const product = find_product(split_requirement(plain_text(item)).package);
    if (product != nullptr) {
        const auto request = parse_request(item, product);
        if (!request) {
            return request.error();
        }
        return add_with_anchor(*request, wanted.requests)
                   ? Result<void>()
                   : Message("plan.two-builds").with("text", item);
    }
    auto other = parse_other_package(item);
    if (!other) {
        return other.error();
    }
    const AddOn* const addon = find_addon(other->dependency.package);
    if (const Product* const anchor = addon != nullptr ? find_product(addon->anchor) : nullptr) {
        add_request({.product = anchor}, wanted.requests);
    }
    wanted.others.push_back(std::move(*other));
    return {};
}

} // namespace

Result<WantedPackages> parse_requests(const Strings& items) {
    if (items.empty()) {
        return Message("plan.no-package").with("known", product_ids());
    }
    WantedPackages wanted;
    for (const auto& item : items) {
        if (const auto added = add_item(item, wanted); !added) {
            return added.error();
        }
    }
    std::ranges::for_each(wanted.requests, assume_unlisted_release);
    return wanted;
}

} // namespace cudoctor::api
