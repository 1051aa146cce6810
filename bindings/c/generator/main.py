"""The generator's command line."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from . import round_trip, rules, sources
from .description import describe
from .header import Header
from .model import Unsupported
from .reader import Reader

ROOT = Path(__file__).resolve().parents[3]


def formatted(text: str) -> str:
    command = ["clang-format", f"--assume-filename={ROOT}/generated.cpp"]
    for _ in range(2):  # Its first pass may leave comments that a second aligns.
        text = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return text


def outputs() -> dict[str, str]:
    patterns = ("engine/include/**/*.hpp", "mechanics/include/**/*.hpp", "tools/*/include/**/*.hpp")
    headers = [header for pattern in patterns for header in sorted(ROOT.glob(pattern))]
    template = Path(__file__).with_name("ledge.h.in").read_text()
    reader = Reader(headers)
    api = reader.read()
    listed = rules.BY_HAND.keys() | rules.LEFT_OUT.keys() | rules.RENAMED.keys() | rules.RENAMED_BY_TYPE.keys()
    faults = reader.faults + [f"{key}: its rule is unused" for key in sorted(listed - reader.used_rules)]
    faults += [f"{key}: ledge.h.in lacks {name}" for key, name in rules.BY_HAND.items() if name not in template]
    if faults:
        raise Unsupported("These have no C counterpart; see bindings/c/README.md.\n  " + "\n  ".join(faults))

    version = re.findall(r"project\(ledge VERSION (\d+)\.(\d+)\.(\d+)", (ROOT / "CMakeLists.txt").read_text())[0]
    header = formatted(Header(api, template).text(list(version)))
    includes = [str(path).rpartition("/include/")[2] for path in headers]
    return {
        "bindings/c/include/ledge/ledge.h": header,
        "bindings/c/ledge.json": describe(header),
        "bindings/c/src/generated/mirrors.hpp": formatted(sources.mirrors(api, includes)),
        "bindings/c/src/generated/calls.cpp": formatted(sources.calls(api)),
        "tests/c/generated/through_c.cpp": formatted(round_trip.source(api)),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description="Writes the C API from the public C++ headers.")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is not current")
    check = parser.parse_args().check
    try:
        files = {ROOT / name: text for name, text in outputs().items()}
    except Unsupported as fault:
        print(fault, file=sys.stderr)
        return 1
    stale = [path for path, text in files.items() if not path.exists() or path.read_text() != text]
    for path in stale:
        if check:
            print(f"{path.relative_to(ROOT)} is not current: run bindings/c/generate", file=sys.stderr)
        else:
            path.write_text(files[path])
    return 1 if check and stale else 0
