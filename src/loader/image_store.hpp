#pragma once

#include <map>
#include <memory>
#include <string>

#include "formats/binary/image.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Opens the host's programs and libraries, and reads each header once.
class ImageStore {
public:
    explicit ImageStore(const Host& host) : host_(&host) {}

    const Host& host() const { return *host_; }
    /// The returned reference stays valid as long as the store.
    const FileResult<ImageHeader>& header(const std::string& path);
    /// Opens a file for full reading. The store keeps no file open, as there may be thousands.
    FileResult<std::unique_ptr<Image>> open(const std::string& path) const;

private:
    const Host* host_;
    std::map<std::string, FileResult<ImageHeader>> headers_;
};

} // namespace cudoctor
