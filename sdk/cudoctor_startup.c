/* This single file is valid C99 and C++, so a program's own compiler can build it with its own
 * runtime. SPDX-License-Identifier: Apache-2.0 */
#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS
#endif
#include <windows.h>
#else
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT: it asks for readlink. */
#endif
#include <dlfcn.h>
#include <unistd.h>
#endif

#include "cudoctor_startup.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef char compile_this_file_with_utf_8[sizeof("中") == 4 ? 1 : -1];

enum { path_size = 4096, manifest_limit = 16 << 20, newest_format = 1 };

/* These functions differ between Windows and Linux. */

typedef void (*any_function)(void);

#ifdef _WIN32
static void* open_driver(void) {
    return LoadLibraryExW(L"nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
}

static any_function find_function(void* driver, const char* name) {
    return (any_function)GetProcAddress((HMODULE)driver, name);
}

static FILE* open_manifest(const char* path) {
    static const wchar_t name[] = L"cudoctor-bundle.json";
    wchar_t wide[path_size + 32] = {0};
    if (path != NULL) {
        MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, path_size);
    } else if (GetModuleFileNameW(NULL, wide, path_size) > 0 && wcsrchr(wide, L'\\') != NULL) {
        memcpy(wcsrchr(wide, L'\\') + 1, name, sizeof name);
    }
    return _wfopen(wide, L"rb");
}

static int user_reads_chinese(void) {
    return PRIMARYLANGID(GetUserDefaultUILanguage()) == LANG_CHINESE;
}
#else
static void* open_driver(void) { return dlopen("libcuda.so.1", RTLD_NOW); }

static any_function find_function(void* driver, const char* name) {
    void* const address = dlsym(driver, name);
    any_function function = NULL;
    memcpy((void*)&function, (const void*)&address, sizeof function);
    return function;
}

static FILE* open_manifest(const char* path) {
    static const char name[] = "cudoctor-bundle.json";
    char own[path_size + 32] = {0};
    if (path == NULL && readlink("/proc/self/exe", own, path_size) > 0) {
        memcpy(strrchr(own, '/') + 1, name, sizeof name);
    }
    return fopen(path != NULL ? path : own, "rb");
}

static int user_reads_chinese(void) {
    static const char* const names[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; ++i) {
        const char* const locale = getenv(names[i]);
        if (locale != NULL && locale[0] != '\0') {
            return strncmp(locale, "zh", 2) == 0;
        }
    }
    return 0;
}
#endif

/* These functions read the manifest. A JSON value is a pointer to its first character, or NULL. */

/* Keeps only ASCII, which is all the check needs, so UTF-16 and byte-order marks are accepted. */
static char* keep_ascii(unsigned char* bytes, size_t count) {
    const size_t big_endian = bytes[0] == 0xFE ? 1 : 0;
    const size_t width = big_endian != 0 || bytes[0] == 0xFF ? 2 : 1;
    size_t length = 0;
    for (size_t at = 0; at + width <= count; at += width) {
        const unsigned char low = bytes[at + big_endian];
        if (low != 0 && low < 0x80 && (width == 1 || bytes[at + 1 - big_endian] == 0)) {
            bytes[length++] = low;
        }
    }
    bytes[length] = 0;
    return (char*)bytes;
}

static char* read_ascii(FILE* file) {
    const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    const int fits = size >= 0 && size <= manifest_limit && fseek(file, 0, SEEK_SET) == 0;
    unsigned char* const bytes = fits ? (unsigned char*)calloc((size_t)size + 2, 1) : NULL;
    return bytes != NULL ? keep_ascii(bytes, fread(bytes, 1, (size_t)size, file)) : NULL;
}

static const char* skip_gaps(const char* at) { return at + strspn(at, " \t\r\n,:"); }

/* Returns the position after the value, or NULL if the text ends first. */
static const char* skip_value(const char* at) {
    int depth = 0;
    do {
        if (*at == '"') {
            for (++at; *at != '"' && *at != '\0';) {
                at += *at == '\\' && at[1] != '\0' ? 2 : 1;
            }
        } else if (*at == '{' || *at == '[') {
            ++depth;
        } else if (*at == '}' || *at == ']') {
            --depth;
        } else if (depth == 0 && *at != '\0') {
            return at + 1 + strcspn(at + 1, ",}]");
        }
        if (*at++ == '\0') {
            return NULL;
        }
    } while (depth > 0);
    return at;
}

/* Returns the next item of a list, or the next key or value of an object, or NULL. */
static const char* next_item(const char* item) {
    const char* const end = item != NULL ? skip_value(item) : NULL;
    return end != NULL && strchr("]}", *skip_gaps(end)) == NULL ? skip_gaps(end) : NULL;
}

static const char* first_item(const char* value, char opening) {
    const char* const item = value != NULL && *value == opening ? skip_gaps(value + 1) : NULL;
    return item != NULL && strchr("]}", *item) == NULL ? item : NULL;
}

static const char* member(const char* object, const char* key) {
    const size_t length = strlen(key);
    for (const char* at = first_item(object, '{'); at != NULL; at = next_item(next_item(at))) {
        if (*at == '"' && strncmp(at + 1, key, length) == 0 && at[length + 1] == '"') {
            return next_item(at);
        }
    }
    return NULL;
}

/* With the scale 1000, "12.4" gives 12040, as CUDA counts. A missing version gives 0. */
static int version_of(const char* value, int scale) {
    char* end = NULL;
    const long major = value != NULL && *value == '"' ? strtol(value + 1, &end, 10) : 0;
    if (major <= 0 || major > 999) {
        return 0;
    }
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    return (int)(major * scale + (minor > 0 && minor < 100 ? minor : 0) * (scale == 10 ? 1 : 10));
}

/* The remaining functions perform the check. */

typedef struct inquiry {
    const char* manifest;
    int chinese;
    cudoctor_result* result;
} inquiry;

static cudoctor_status fail(const inquiry* asked, cudoctor_status status, const char* english,
                            const char* chinese, ...) {
    static const char* const codes[] = {"",
                                        "driver-missing",
                                        "driver-failed",
                                        "driver-too-old",
                                        "gpu-not-visible",
                                        "gpu-too-old",
                                        "gpu-too-new",
                                        "file-unreadable"};
    va_list values;
    va_start(values, chinese);
    (void)vsnprintf(asked->result->reason, sizeof asked->result->reason,
                    asked->chinese != 0 ? chinese : english, values);
    va_end(values);
    (void)snprintf(asked->result->code, sizeof asked->result->code, "%s", codes[status]);
    return status;
}

static cudoctor_status driver_too_old(const inquiry* asked, int needed, const char* driver) {
    const int level = asked->result->driver_cuda;
    char release[48] = "";
    if (driver != NULL && *driver == '"') {
        (void)snprintf(release, sizeof release,
                       asked->chinese != 0 ? "（%.*s 或更新）" : " (%.*s or later)",
                       (int)strspn(driver + 1, "0123456789."), driver + 1);
    }
    return fail(asked, CUDOCTOR_DRIVER_TOO_OLD,
                "The NVIDIA driver is too old: it supports CUDA %d.%d, and this program needs "
                "CUDA %d.%d. Install a newer driver%s.",
                "NVIDIA 驱动太旧：它支持 CUDA %d.%d，而本程序需要 CUDA %d.%d。请安装更新的驱动%s。",
                level / 1000, level % 1000 / 10, needed / 1000, needed % 1000 / 10, release);
}

static cudoctor_status driver_error(const inquiry* asked, int error) {
    enum { stub_library = 34, no_device = 100, driver_mismatch = 803 };
    if (error == no_device) {
        return fail(asked, CUDOCTOR_GPU_NOT_VISIBLE,
                    "CUDA sees no NVIDIA GPU. If there is one, check CUDA_VISIBLE_DEVICES.",
                    "CUDA 看不到 NVIDIA 显卡。如果装有显卡，请检查 CUDA_VISIBLE_DEVICES。");
    }
    if (error == stub_library) {
        return fail(asked, CUDOCTOR_DRIVER_MISSING,
                    "The CUDA toolkit's stub was loaded in place of the NVIDIA driver. Take its "
                    "\"stubs\" folder off LD_LIBRARY_PATH.",
                    "加载的是 CUDA 工具包的桩库，而不是 NVIDIA 驱动。请从 LD_LIBRARY_PATH "
                    "中去掉它的 stubs 文件夹。");
    }
    if (error == driver_mismatch) {
        return fail(asked, CUDOCTOR_DRIVER_FAILED,
                    "The parts of the NVIDIA driver are of two versions. Restart the computer.",
                    "NVIDIA 驱动各部分的版本不一致。请重启电脑。");
    }
    return fail(asked, CUDOCTOR_DRIVER_FAILED,
                "The NVIDIA driver does not work (CUDA error %d). Restart the computer, and if "
                "that does not help, install the driver again.",
                "NVIDIA 驱动无法工作（CUDA 错误 %d）。请重启电脑；如果无效，请重新安装驱动。",
                error);
}

static cudoctor_status ask_driver(const inquiry* asked, int gpu) {
    enum { capability_major = 75, capability_minor = 76, not_found = 500 };
    cudoctor_result* const result = asked->result;
    void* const driver = open_driver();
    if (driver == NULL) {
        return fail(asked, CUDOCTOR_DRIVER_MISSING,
                    "No NVIDIA driver is installed. This program needs an NVIDIA GPU and its "
                    "driver, from https://www.nvidia.com/drivers.",
                    "未安装 NVIDIA 驱动。本程序需要 NVIDIA 显卡及其驱动，"
                    "可从 https://www.nvidia.cn/drivers 下载。");
    }
    int (*const init)(unsigned) = (int (*)(unsigned))find_function(driver, "cuInit");
    int (*const level)(int*) = (int (*)(int*))find_function(driver, "cuDriverGetVersion");
    int (*const count)(int*) = (int (*)(int*))find_function(driver, "cuDeviceGetCount");
    int (*const get)(int*, int) = (int (*)(int*, int))find_function(driver, "cuDeviceGet");
    int (*const name)(char*, int, int) =
        (int (*)(char*, int, int))find_function(driver, "cuDeviceGetName");
    int (*const attribute)(int*, int, int) =
        (int (*)(int*, int, int))find_function(driver, "cuDeviceGetAttribute");
    if (init == NULL || level == NULL || count == NULL || get == NULL || name == NULL ||
        attribute == NULL) {
        return driver_error(asked, not_found);
    }
    int gpus = 0;
    int device = 0;
    int major = 0;
    int minor = 0;
    int error = init(0);
    error = error != 0 ? error : level(&result->driver_cuda);
    error = error != 0 ? error : count(&gpus);
    if (error == 0 && (gpu < 0 || gpu >= gpus)) {
        return fail(asked, CUDOCTOR_GPU_NOT_VISIBLE,
                    "There is no GPU number %d: CUDA sees %d, and counts from 0.",
                    "没有编号为 %d 的显卡：CUDA 看到 %d 块，编号从 0 开始。", gpu, gpus);
    }
    error = error != 0 ? error : get(&device, gpu);
    error = error != 0 ? error : name(result->gpu_name, (int)sizeof result->gpu_name - 1, device);
    error = error != 0 ? error : attribute(&major, capability_major, device);
    error = error != 0 ? error : attribute(&minor, capability_minor, device);
    result->capability = major * 10 + minor;
    return error != 0 ? driver_error(asked, error) : CUDOCTOR_OK;
}

static cudoctor_status unfit_gpu(const inquiry* asked, int newer_ones_fit) {
    const cudoctor_result* const result = asked->result;
    const int major = result->capability / 10;
    const int minor = result->capability % 10;
    if (newer_ones_fit != 0) {
        return fail(asked, CUDOCTOR_GPU_TOO_OLD,
                    "This program has no code for %s (compute capability %d.%d). It needs a "
                    "newer GPU; no driver can help.",
                    "本程序不支持 %s（计算能力 %d.%d）。需要更新的显卡，更换驱动无法解决。",
                    result->gpu_name, major, minor);
    }
    return fail(asked, CUDOCTOR_GPU_TOO_NEW,
                "%s (compute capability %d.%d) is newer than this program. Ask its supplier for a "
                "build that supports it.",
                "%s（计算能力 %d.%d）比本程序更新。请向供应商索取支持它的版本。", result->gpu_name,
                major, minor);
}

/* The GPU comes first: a new driver is wasted on a GPU that the program cannot use. */
static cudoctor_status judge(const inquiry* asked) {
    const int capability = asked->result->capability;
    const char* const ranges = member(asked->manifest, "gpus");
    const char* range = first_item(ranges, '[');
    int newer_ones_fit = 0;
    for (; range != NULL; range = next_item(range)) {
        const int last = version_of(member(range, "to"), 10);
        if (capability < version_of(member(range, "from"), 10)) {
            newer_ones_fit = 1;
        } else if (last == 0 || capability <= last) {
            break;
        }
    }
    if (range == NULL && ranges != NULL && *ranges == '[') {
        return unfit_gpu(asked, newer_ones_fit);
    }
    /* From CUDA 11 on, any driver of the same major runs cubins. PTX needs the minor too. */
    const char* const ptx = member(range, "ptx");
    const int by_ptx = ptx != NULL && *ptx == 't' ? 1 : 0;
    const int cuda = version_of(member(asked->manifest, "cuda"), 1000);
    const int needed = by_ptx != 0 || cuda < 11000 ? cuda : cuda / 1000 * 1000;
    if (asked->result->driver_cuda < needed) {
        return driver_too_old(asked, needed,
                              by_ptx != 0 ? NULL : member(asked->manifest, "minimum_driver"));
    }
    return CUDOCTOR_OK;
}

static int is_manifest(const char* text) {
    const char* const format =
        text != NULL && skip_value(text) != NULL ? member(text, "bundle_version") : NULL;
    const long number = format != NULL ? strtol(format, NULL, 10) : 0;
    return number >= 1 && number <= newest_format ? 1 : 0;
}

cudoctor_status cudoctor_check_startup(const char* manifest, int gpu, const char* language,
                                       cudoctor_result* result) {
    cudoctor_result unwanted;
    FILE* const file = open_manifest(manifest);
    /* Only a program that has no manifest at all may go without one. */
    const int expected = file != NULL || manifest != NULL || errno == EACCES;
    char* const text = file != NULL ? read_ascii(file) : NULL;
    inquiry asked;
    asked.manifest = text != NULL ? skip_gaps(text) : NULL;
    asked.chinese =
        language != NULL ? (int)(strncmp(language, "zh", 2) == 0) : user_reads_chinese();
    asked.result = result != NULL ? result : &unwanted;
    memset(asked.result, 0, sizeof unwanted);

    cudoctor_status status = CUDOCTOR_OK;
    if (expected != 0 && is_manifest(asked.manifest) == 0) {
        status = fail(&asked, CUDOCTOR_MANIFEST_UNREADABLE,
                      "%.800s is missing or damaged. Copy the program's folder again.",
                      "%.800s 缺失或已损坏。请重新复制程序所在的文件夹。",
                      manifest != NULL ? manifest : "cudoctor-bundle.json");
    }
    status = status != CUDOCTOR_OK ? status : ask_driver(&asked, gpu);
    status = status != CUDOCTOR_OK ? status : judge(&asked);
    if (file != NULL) {
        (void)fclose(file);
    }
    free(text);
    return status;
}
