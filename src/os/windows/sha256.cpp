#include "os/sha256.hpp"

#include "os/windows/win32.hpp"

#include <bcrypt.h>

#include <stdexcept>

namespace cudoctor {
namespace {

void expect_success(NTSTATUS status) {
    if (status < 0) {
        throw std::runtime_error("Windows could not compute SHA-256");
    }
}

BCRYPT_ALG_HANDLE provider() {
    static auto* const opened = [] {
        BCRYPT_ALG_HANDLE handle = nullptr;
        expect_success(BCryptOpenAlgorithmProvider(&handle, BCRYPT_SHA256_ALGORITHM, nullptr, 0));
        return handle;
    }();
    return opened;
}

} // namespace

struct Sha256::State {
    BCRYPT_HASH_HANDLE hash = nullptr;
};

Sha256::Sha256() : state_(std::make_unique<State>()) {
    expect_success(BCryptCreateHash(provider(), &state_->hash, nullptr, 0, nullptr, 0, 0));
}

Sha256::~Sha256() { BCryptDestroyHash(state_->hash); }

void Sha256::add(std::string_view bytes) {
    // BCryptHashData only reads the data, although its parameter is not const.
    auto* const data = reinterpret_cast<PUCHAR>(const_cast<char*>(bytes.data()));
    expect_success(BCryptHashData(state_->hash, data, static_cast<ULONG>(bytes.size()), 0));
}

std::string Sha256::finish() {
    constexpr ULONG digest_size = 32;
    std::string digest(digest_size, '\0');
    expect_success(
        BCryptFinishHash(state_->hash, reinterpret_cast<PUCHAR>(digest.data()), digest_size, 0));
    return digest;
}

} // namespace cudoctor
