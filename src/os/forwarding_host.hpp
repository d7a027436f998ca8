#pragma once

#include "os/host.hpp"

namespace cudoctor {

/// Passes every call on to another host, which must outlive this one.
class ForwardingHost : public Host {
public:
    ForwardingHost(const Host& inner, NamedValues variables) : Host(inner.facts()), inner_(&inner) {
        mutable_facts().environment = std::move(variables);
    }

    EntryKind kind(const std::string& path) const override { return inner_->kind(path); }
    FileResult<Strings> list(const std::string& folder) const override {
        return inner_->list(folder);
    }
    FileResult<std::unique_ptr<File>> open(const std::string& path) const override {
        return inner_->open(path);
    }
    std::string real_path(const std::string& path) const override {
        return inner_->real_path(path);
    }
    std::vector<PciDevice> display_adapters() const override { return inner_->display_adapters(); }
    Strings ancestor_processes() const override { return inner_->ancestor_processes(); }
    CommandResult run(const Command& command) const override { return inner_->run(command); }
    Strings unresponsive_folders(const Strings& folders) const override {
        return inner_->unresponsive_folders(folders);
    }
    std::string kernel_text(const std::string& path) const override {
        return inner_->kernel_text(path);
    }
    NamedValues registry_values(const std::string& key) const override {
        return inner_->registry_values(key);
    }
    Strings registry_subkeys(const std::string& key) const override {
        return inner_->registry_subkeys(key);
    }
    std::string alias_target(const std::string& path) const override {
        return inner_->alias_target(path);
    }
    std::string from_system_code_page(const std::string& bytes) const override {
        return inner_->from_system_code_page(bytes);
    }

private:
    const Host* inner_;
};

} // namespace cudoctor
