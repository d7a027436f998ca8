/* cudoctor's start-up check: can this machine's driver and GPU run this program?
 *
 * Call it before the first use of CUDA. If it fails, show `reason`, or go on with the CPU:
 *
 *     cudoctor_result result;
 *     if (cudoctor_check_startup(NULL, 0, NULL, &result) != CUDOCTOR_OK) {
 *         fprintf(stderr, "%s\n", result.reason);
 *     }
 *
 * SPDX-License-Identifier: Apache-2.0 */
#ifndef CUDOCTOR_STARTUP_H
#define CUDOCTOR_STARTUP_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cudoctor_status {
    CUDOCTOR_OK = 0,
    CUDOCTOR_DRIVER_MISSING = 1,
    CUDOCTOR_DRIVER_FAILED = 2,
    CUDOCTOR_DRIVER_TOO_OLD = 3,
    CUDOCTOR_GPU_NOT_VISIBLE = 4,
    CUDOCTOR_GPU_TOO_OLD = 5,
    CUDOCTOR_GPU_TOO_NEW = 6,
    CUDOCTOR_MANIFEST_UNREADABLE = 7
} cudoctor_status;

/* Text is UTF-8. A field whose value is unknown is empty or 0. */
typedef struct cudoctor_result {
    char code[32];     /* `cudoctor explain` takes this code, such as "driver-too-old". */
    char reason[1024]; /* This text tells the user what is wrong and what to do. */
    char gpu_name[256];
    int capability;  /* Compute capability 8.6 is stored as 86. */
    int driver_cuda; /* The driver supports this CUDA version; 12040 means 12.4. */
} cudoctor_result;

/* manifest  The path of a bundle's cudoctor-bundle.json, in UTF-8. NULL is the one beside the
 *           program; where there is none, any working driver and GPU pass.
 * gpu       The GPU's number, as CUDA counts them.
 * language  "en", "zh", or NULL for the user's.
 * result    May be NULL.
 *
 * It loads the driver and leaves it loaded. It creates no context and prints nothing. */
cudoctor_status cudoctor_check_startup(const char* manifest, int gpu, const char* language,
                                       cudoctor_result* result);

#ifdef __cplusplus
}
#endif

#endif
