#include "formats/binary/image.hpp"

#include <gtest/gtest.h>

#include <random>

#include "formats/binary/ld_cache.hpp"
#include "memory_host.hpp"
#include "small_images.hpp"

namespace cudoctor {
namespace {

FileResult<std::unique_ptr<Image>> open_bytes(const std::string& bytes, Os os) {
    return Image::open(std::make_unique<MemoryFile>(bytes), os);
}

/// Returns the bytes of a real library with exports: the mock driver beside the test program.
std::string real_library(const Host& host) {
    const std::string name = host.is_windows() ? "stand_in_driver.dll" : "stand_in_driver.so";
    return *host.read_bytes(host.paths().join(host.paths().parent(host.facts().own_program), name));
}

TEST(Image, ReadsARealLibrary) {
    const auto host = make_native_host();
    auto image = open_bytes(real_library(*host), host->facts().os);
    ASSERT_TRUE(image);
    const std::string system = host->is_windows() ? "KERNEL32.dll" : "libc.so.6";
    EXPECT_TRUE(contains((*image)->header().imports, system));
    EXPECT_TRUE(contains(*(*image)->symbols_from(system), host->is_windows() ? "Sleep" : "getenv"));
    EXPECT_EQ(*(*image)->lacks({"cuInit", "cuAbsent", "nvmlInit_v2"}), Strings{"cuAbsent"});
    EXPECT_TRUE((*image)->gpu_targets()->empty());
}

TEST(Image, EveryShorterFileIsRefused) {
    for (const auto& [bytes, os] : {std::pair(small_pe({"a.dll"}), Os::Windows),
                                    std::pair(small_elf({"liba.so"}), Os::Linux)}) {
        ASSERT_EQ((*open_bytes(bytes, os))->header().imports.size(), 1U);
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            ASSERT_FALSE(open_bytes(bytes.substr(0, size), os)) << size;
        }
    }
    EXPECT_EQ(open_bytes(small_pe(), Os::Linux).error(), FileError::WrongFormat);
}

TEST(Image, RandomDamageGivesAnAnswerOrAnError) {
    const auto host = make_native_host();
    const std::string whole = real_library(*host);
    std::mt19937 random(2);
    int refused = 0;
    for (int round = 0; round < 1500; ++round) {
        std::string bytes = whole;
        for (int i = 0; i < 40; ++i) {
            bytes[random() % (i % 2 == 0 ? 4096 : bytes.size())] = static_cast<char>(random());
        }
        auto image = open_bytes(bytes, host->facts().os);
        const bool sound = image && (*image)->symbols_from("libc.so.6") &&
                           (*image)->lacks({"cuInit"}) && (*image)->code_of("cuInit") &&
                           (*image)->version_resource() && (*image)->gpu_targets();
        refused += sound ? 0 : 1;
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, 1500);
}

TEST(Fatbin, AnEntryThatOverrunsItsContainerIsMalformed) {
    std::string bytes(16 + 64, '\0');
    poke(bytes, 0, 0x0010'0001'BA55'ED50, 8);
    poke(bytes, 8, 64, 8);
    poke(bytes, 16, 0x0000'0040'0101'0002, 8);
    poke(bytes, 44, 90, 4);
    poke(bytes, 56, 0x100000, 8);
    const auto read = [&] {
        Reader reader(std::make_unique<MemoryFile>(bytes));
        return guarded([&] { return read_fatbin_targets(reader, {0, bytes.size()}); });
    };
    EXPECT_EQ(*read(), std::vector{GpuTarget::parse("90a", false)});
    poke(bytes, 24, ~std::uint64_t{0}, 8);
    EXPECT_EQ(read().error(), FileError::Malformed);
}

TEST(LdCache, SkipsTheTableOfOldGlibc) {
    std::string bytes = "ld.so-1.7.0" + std::string(21, '\0') + "glibc-ld.so.cache1.1" +
                        std::string(52, '\0') + "/l/libz.so.1" + '\0';
    poke(bytes, 12, 1, 4);
    poke(bytes, 32 + 20, 1, 4);
    poke(bytes, 32 + 48, 0x303, 4);
    poke(bytes, 32 + 52, 75, 4);
    poke(bytes, 32 + 56, 72, 4);
    const auto cache = read_ld_cache(std::make_unique<MemoryFile>(bytes));
    ASSERT_TRUE(cache);
    EXPECT_EQ(cache->at(0).name, "libz.so.1");
    EXPECT_EQ(cache->at(0).path, "/l/libz.so.1");
}

} // namespace
} // namespace cudoctor
