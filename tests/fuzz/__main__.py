"""`./dev fuzz [SECONDS] [TARGET...]`: libFuzzer on each target, one to a core.

The corpus grows in the cache. A find lands in tests/fixtures/fuzz, where the tests replay it.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from fuzz import seeds
from support import CACHE, SANITIZED_BUILD


def fuzz(target, seconds):
    corpus = seeds.write(target, CACHE / "fuzz" / target)
    finds = seeds.FINDS / target
    finds.mkdir(parents=True, exist_ok=True)
    options = [
        f"-max_total_time={seconds}",
        "-timeout=10",
        "-malloc_limit_mb=512",
        "-max_len=32768",
    ]
    options += [f"-artifact_prefix={finds}/", "-report_slow_units=100"]
    done = subprocess.run(
        [SANITIZED_BUILD / "tests/fuzzer", *options, corpus, finds],
        env=os.environ | {"CUDOCTOR_FUZZ_TARGET": target, "UBSAN_OPTIONS": "print_stacktrace=1"},
        capture_output=True,
        text=True,
        errors="replace",
    )
    corpus.with_suffix(".log").write_text(done.stderr)
    if done.returncode == 0:
        runs, edges = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", done.stderr).groups()
        print(f"{target}: nothing found in {int(runs):,} runs, over {edges} edges", flush=True)
    else:
        print(f"{target}: FOUND something; see {corpus.with_suffix('.log')}", flush=True)
    return done.returncode == 0


words = sys.argv[1:]
seconds = int(words.pop(0)) if words and words[0].isdigit() else 300
if unknown := set(words) - set(seeds.SEEDS):
    sys.exit(f"fuzz: no such target: {', '.join(unknown)}; there are {', '.join(seeds.SEEDS)}")
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    clean = list(pool.map(lambda target: fuzz(target, seconds), words or seeds.SEEDS))
sys.exit(0 if all(clean) else 1)
